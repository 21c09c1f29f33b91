from django.urls import path

from ordering.views import corpus, learning

urlpatterns = [
    path("studies/<slug:slug>/learning/", learning.learning, name="learning"),
    path("studies/<slug:slug>/learning/retry/", learning.retry, name="learning-retry"),
    path("studies/<slug:slug>/learning/corpus/", corpus.corpus, name="learning-corpus"),
    path(
        "studies/<slug:slug>/learning/corpus/cancel/", corpus.cancel, name="learning-corpus-cancel"
    ),
    path(
        "studies/<slug:slug>/learning/corpus/remove/", corpus.remove, name="learning-corpus-remove"
    ),
]
