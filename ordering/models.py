from django.db import models

from annotator.models import HumanOrdering, Selection
from studies.models import Study, Topic
from studies.models.study import KEY_LENGTH


class SystemOrdering(models.Model):
    """An ordering that a researcher brought from another system."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="system_orderings")
    system = models.CharField(max_length=KEY_LENGTH)
    order = models.JSONField()
    author = models.CharField(max_length=KEY_LENGTH, blank=True)
    extra = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "system"], name="one_ordering_per_system")
        ]


class SystemText(models.Model):
    """A free text that a researcher brought from another system."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="system_texts")
    system = models.CharField(max_length=KEY_LENGTH)
    text = models.TextField()
    extra = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "system"], name="one_free_text_per_system")
        ]


class MethodOrdering(models.Model):
    """What one of our methods makes of a topic now. Retraining replaces it."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="method_orderings")
    method = models.CharField(max_length=KEY_LENGTH)
    order = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "method"], name="one_ordering_per_method")
        ]


class Losses(models.Model):
    """How wrong each expert was about one human ordering. Hedge's weights follow from the sums."""

    # One of the two.
    ordering = models.OneToOneField(HumanOrdering, models.CASCADE, null=True, related_name="losses")
    selection = models.OneToOneField(Selection, models.CASCADE, null=True, related_name="losses")
    # Names the text and the code that the losses came from; others are computed again.
    basis = models.CharField(max_length=64)
    # Empty for an ordering of one extract, which has no pair to be wrong about.
    by_expert = models.JSONField()


class StoredAnalysis(models.Model):
    """A topic's analysed text. It can be made again, so backups leave it out."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="analyses")
    # A parser's dependencies, or else the analyser's tokens.
    parsed = models.BooleanField()
    # Names the text, the language and the analyser; with any other, the row is made again.
    digest = models.CharField(max_length=64)
    # From `Analysis.pack`.
    data = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["topic", "parsed"], name="one_analysis_per_topic")
        ]


class StoredCorpus(models.Model):
    """A researcher's articles for the transition model: an upload, or the counts learned."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="corpora")
    name = models.TextField()
    learned = models.BooleanField(default=False)
    language = models.TextField(blank=True)
    parser = models.TextField(blank=True)
    articles = models.PositiveIntegerField(default=0)
    sentences = models.PositiveIntegerField(default=0)
    pairs = models.PositiveIntegerField(default=0)
    least_count = models.PositiveIntegerField(default=1)
    digest = models.CharField(max_length=64, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "learned"], name="one_corpus_and_one_upload")
        ]


class CorpusPiece(models.Model):
    """Part of a corpus's bytes. In the database, because the worker may be on another machine."""

    corpus = models.ForeignKey(StoredCorpus, models.CASCADE, related_name="pieces")
    data = models.BinaryField()
