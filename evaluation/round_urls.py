from django.urls import path

from evaluation.views.rounds import frozen_texts, new_round, round_page, rounds

urlpatterns = [
    path("studies/<slug:slug>/rounds/", rounds, name="rounds"),
    path("studies/<slug:slug>/rounds/new/", new_round, name="new-round"),
    path("studies/<slug:slug>/rounds/<int:pk>/", round_page, name="round"),
    path(
        "studies/<slug:slug>/rounds/<int:pk>/topics/<int:topic_pk>/",
        frozen_texts,
        name="frozen-texts",
    ),
]
