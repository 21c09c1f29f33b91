from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0003_earlier_consents_and_titles"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="rests_until",
            field=models.DateTimeField(null=True),
        ),
    ]
