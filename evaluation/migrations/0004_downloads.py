import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("evaluation", "0003_criteria_and_rankings"),
        ("studies", "0004_rest_between_runs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Download",
            fields=[
                ("key", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("recipe", models.JSONField()),
                ("build", models.UUIDField(null=True)),
                ("design", models.CharField(blank=True, max_length=64)),
                ("work", models.CharField(blank=True, max_length=64)),
                ("refusal", models.TextField(blank=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("packed_size", models.PositiveBigIntegerField(default=0)),
                ("asked", models.DateTimeField(auto_now_add=True)),
                ("built", models.DateTimeField(null=True)),
                ("offered", models.BooleanField(default=False)),
                ("expires", models.DateTimeField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="downloads",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DownloadPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "download",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="evaluation.download",
                    ),
                ),
            ],
        ),
    ]
