from django.urls import path

from evaluation.views import experiments, why

_LIST = "studies/<slug:slug>/experiments/"

urlpatterns = [
    path(_LIST, experiments.experiments, name="experiments"),
    path(_LIST + "<int:pk>/", experiments.experiment, name="experiment"),
    path(_LIST + "<int:pk>/cancel/", experiments.cancel, name="experiment-cancel"),
    path(_LIST + "<int:pk>/result.json", experiments.download, name="experiment-download"),
    path("studies/<slug:slug>/why/", why.choose_topic, name="why-topics"),
    path("studies/<slug:slug>/topics/<int:pk>/why/", why.why, name="why"),
]
