import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q

from studies.corpus.criteria import FOUR_GRADES, Criterion
from studies.corpus.model import LAYOUTS
from studies.corpus.studyfile.criteria import parse_criteria
from studies.models import Answer, Pool, Study, Task
from studies.models.study import KEY_LENGTH


class Round(models.Model):
    """A set of frozen texts to be graded. Its pool holds the judges per topic and if it is open."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    pool = models.OneToOneField(Pool, models.CASCADE, related_name="round")
    # Empty for imported grades that name no round.
    key = models.CharField(max_length=KEY_LENGTH, blank=True)
    title = models.TextField(blank=True)
    layout = models.CharField(max_length=20, default=LAYOUTS[0])
    sources = models.BooleanField(default=True)
    # As a study file has them. Empty for the four grades.
    criteria = models.JSONField(default=list, blank=True)
    extra = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "key"], name="one_round_per_key"),
            models.CheckConstraint(condition=Q(layout__in=LAYOUTS), name="known_layout"),
        ]

    def __str__(self) -> str:
        return self.title or (f"Round {self.key}" if self.key else "Imported grades")

    @cached_property
    def asked(self) -> tuple[Criterion, ...]:
        return parse_criteria(self.criteria) or (FOUR_GRADES,)


class FrozenText(models.Model):
    """One system's ordering or free text on one topic, as it was when the round opened."""

    # Where answers were imported without the text that they are about.
    UNKNOWN = Q(order__isnull=True, text="")

    task = models.ForeignKey(Task, models.PROTECT, related_name="texts")
    system = models.CharField(max_length=KEY_LENGTH)
    order = models.JSONField(null=True)
    text = models.TextField(blank=True)
    # For a human anchor, the key of the annotator whose ordering this is.
    author = models.CharField(max_length=KEY_LENGTH, blank=True)
    extra = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "system"], name="one_text_per_system"),
            models.CheckConstraint(
                condition=Q(order__isnull=True) | Q(text=""), name="order_or_text"
            ),
        ]


class Grade(Answer):
    """Systems that share a text are shown as one text, and each gets a row for its grade."""

    text = models.ForeignKey(FrozenText, models.PROTECT, related_name="grades")
    criterion = models.CharField(max_length=KEY_LENGTH, default=FOUR_GRADES.id)
    grade = models.CharField(max_length=KEY_LENGTH)
    position = models.PositiveIntegerField(null=True)
    breaks = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "revision", "text", "criterion"],
                name="one_grade_per_revision",
            ),
            models.CheckConstraint(condition=~Q(grade=""), name="grade_is_given"),
        ]


class Ranking(Answer):
    """A ranking of a topic's texts, or the answer on one pair. Each system has a frozen text."""

    criterion = models.CharField(max_length=KEY_LENGTH)
    # A hash of the systems compared, which tells a judge's pairs apart.
    compared = models.CharField(max_length=32)
    # Lists of lists of systems' names, as in `studies.corpus`.
    order = models.JSONField()
    shown = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["assignment", "revision", "criterion", "compared"],
                name="one_ranking_per_revision",
            )
        ]


class KeptResults(models.Model):
    """A large study's results for one choice of answers. They can always be worked out again."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="+")
    round = models.CharField(max_length=KEY_LENGTH, blank=True)
    with_excluded = models.BooleanField()
    # Names the answers and the release that they came from.
    basis = models.CharField(max_length=64)
    version = models.CharField(max_length=40)
    # JSON, as text, because PostgreSQL would reorder the keys and respell the numbers.
    results = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "round", "with_excluded"], name="one_result_per_choice"
            )
        ]


class Download(models.Model):
    """A large study's file, which the worker builds. It is deleted soon after."""

    key = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="downloads")
    # The fields of `evaluation.results.downloads.Recipe`.
    recipe = models.JSONField()
    # Marks the latest try at building it, so that a worker given up for dead adds no piece.
    build = models.UUIDField(null=True)
    # Stamps of what the file was made from. `work` is empty if that changed during the build.
    design = models.CharField(max_length=64, blank=True)
    work = models.CharField(max_length=64, blank=True)
    # Why the request has no file, where that is the asker's mistake.
    refusal = models.TextField(blank=True)
    size = models.PositiveBigIntegerField(default=0)
    packed_size = models.PositiveBigIntegerField(default=0)
    asked = models.DateTimeField(auto_now_add=True)
    built = models.DateTimeField(null=True)
    # Its page has started the download once.
    offered = models.BooleanField(default=False)
    expires = models.DateTimeField()


class DownloadPiece(models.Model):
    """Part of a file's gzip stream, in the database, since the worker may be on another machine."""

    download = models.ForeignKey(Download, models.CASCADE, related_name="pieces")
    data = models.BinaryField()
