"""Background work. The table is both the queue and the record of progress."""

from django.db import models
from django.db.models import Q

from studies.models.study import Study


class Run(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    study = models.ForeignKey(Study, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=20)
    arguments = models.JSONField(default=dict)
    # Equal for runs that would do the same, so that a burst of requests makes one run.
    fingerprint = models.CharField(max_length=64)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    # Counts the claims. A worker that was given up for dead sees that its number is stale.
    attempt = models.PositiveIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True)
    step = models.TextField(blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    # Of a finished run: no worker repeats it before then.
    rests_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint", "state"],
                condition=Q(state="queued") | Q(state="running"),
                name="one_waiting_and_one_running",
            )
        ]
        indexes = [models.Index(fields=["state", "fingerprint"], name="runs_by_state")]

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE
