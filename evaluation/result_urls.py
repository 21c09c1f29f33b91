from django.urls import path

from evaluation.views import annotators, export, judges, planning, systems
from evaluation.views.topic_results import topic_results

urlpatterns = [
    path("studies/<slug:slug>/annotators/", annotators.annotators, name="results-annotators"),
    path("studies/<slug:slug>/annotators/<int:pk>/", topic_results, name="results-topic"),
    path("studies/<slug:slug>/judges/", judges.judges, name="results-judges"),
    path("studies/<slug:slug>/systems/", systems.systems, name="results-systems"),
    path("studies/<slug:slug>/planning/", planning.planning, name="planning"),
    path("studies/<slug:slug>/export/", export.export, name="export"),
    path("studies/<slug:slug>/export/study.json", export.study_file, name="export-study"),
    path("studies/<slug:slug>/export/report.<slug:name>", export.report, name="export-report"),
    path("studies/<slug:slug>/charts/<slug:name>.<slug:kind>", export.chart, name="chart"),
]
