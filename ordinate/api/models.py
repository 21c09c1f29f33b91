from django.conf import settings
from django.db import models

LONGEST_NAME = 100


class Token(models.Model):
    """Lets a program act as a researcher."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=LONGEST_NAME)
    # The secret's SHA-256: a copy of the database opens nobody's studies.
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
