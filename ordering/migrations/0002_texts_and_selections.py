import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0002_selections_and_versions"),
        ("ordering", "0001_initial"),
        ("studies", "0002_corrections_consent_and_crowds"),
    ]

    operations = [
        migrations.AddField(
            model_name="losses",
            name="selection",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="losses",
                to="annotator.selection",
            ),
        ),
        migrations.AlterField(
            model_name="losses",
            name="ordering",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="losses",
                to="annotator.humanordering",
            ),
        ),
        migrations.CreateModel(
            name="StoredAnalysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("parsed", models.BooleanField()),
                ("digest", models.CharField(max_length=64)),
                ("data", models.BinaryField()),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analyses",
                        to="studies.topic",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("topic", "parsed"), name="one_analysis_per_topic"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SystemText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("system", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("extra", models.JSONField(blank=True, default=dict)),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="system_texts",
                        to="studies.topic",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("topic", "system"), name="one_free_text_per_system"
                    )
                ],
            },
        ),
    ]
