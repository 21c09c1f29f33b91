"""Annotators and judges, and the links that let them in."""

from django.db import models

from studies.models.study import KEY_LENGTH, Study


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    JUDGE = "judge"


class Participant(models.Model):
    """One person in one study, who may both order and judge."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    # The pseudonym that stands in reports and exports.
    key = models.CharField(max_length=KEY_LENGTH)
    # Who the person is. Only the study's researchers see it.
    identity = models.CharField(max_length=KEY_LENGTH, blank=True)
    simulated = models.BooleanField(default=False)
    extra = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "key"], name="one_participant_per_key")
        ]

    def __str__(self) -> str:
        return self.key


class Link(models.Model):
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="links")
    role = models.CharField(max_length=10, choices=Role)
    # The token's SHA-256: a copy of the database opens nobody's desk.
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.DateTimeField(null=True)
