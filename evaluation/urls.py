from django.urls import path

from evaluation.judging.desk import JudgingDesk
from evaluation.views import (
    annotators,
    downloads,
    experiments,
    export,
    judges,
    planning,
    round_forms,
    rounds,
    systems,
    why,
)
from evaluation.views.coverage import coverage
from evaluation.views.pay import pay, pay_file
from evaluation.views.quality import quality
from evaluation.views.texts import texts
from evaluation.views.topic_results import topic_results
from evaluation.views.topic_texts import topic_texts_page
from studies.desk.views import desk_urls

# Apart, so that the site can try them before all others.
desk_patterns = (desk_urls(JudgingDesk()), "judge")

_STUDY = "studies/<slug:slug>/"
_ROUND = _STUDY + "rounds/<int:pk>/"
_EXPERIMENT = _STUDY + "experiments/<int:pk>/"
_DOWNLOAD = _STUDY + "export/files/<uuid:key>/"

urlpatterns = [
    path(_STUDY + "rounds/", rounds.rounds, name="rounds"),
    path(_STUDY + "rounds/new/", round_forms.new_round, name="new-round"),
    path(_ROUND, rounds.round_page, name="round"),
    path(_ROUND + "criteria/", round_forms.criteria, name="round-criteria"),
    path(_ROUND + "topics/<int:topic_pk>/", rounds.frozen_texts, name="frozen-texts"),
    path(_STUDY + "planning/", planning.planning, name="planning"),
    path(_STUDY + "coverage/", coverage, name="coverage"),
    path(_STUDY + "quality/", quality, name="quality"),
    path(_STUDY + "pay/", pay, name="pay"),
    path(_STUDY + "pay/sheet.csv", pay_file, name="pay-file"),
    path(_STUDY + "annotators/", annotators.annotators, name="results-annotators"),
    path(_STUDY + "annotators/<int:pk>/", topic_results, name="results-topic"),
    path(_STUDY + "judges/", judges.judges, name="results-judges"),
    path(_STUDY + "texts/", texts, name="results-texts"),
    path(_STUDY + "texts/<int:pk>/", topic_texts_page, name="results-topic-texts"),
    path(_STUDY + "systems/", systems.systems, name="results-systems"),
    path(_STUDY + "systems/methods/", systems.change_method, name="requested-method"),
    path(_STUDY + "experiments/", experiments.experiments, name="experiments"),
    path(_EXPERIMENT, experiments.experiment, name="experiment"),
    path(_EXPERIMENT + "cancel/", experiments.cancel, name="experiment-cancel"),
    path(_EXPERIMENT + "result.json", experiments.download, name="experiment-download"),
    path(_EXPERIMENT + "result.<slug:name>", experiments.download, name="experiment-file"),
    path(_STUDY + "why/", why.choose_topic, name="why-topics"),
    path(_STUDY + "topics/<int:pk>/why/", why.why, name="why"),
    path(_STUDY + "export/", export.export, name="export"),
    path(_STUDY + "export/study.json", export.study_file, name="export-study"),
    path(_STUDY + "export/report.<slug:name>", export.report, name="export-report"),
    path(_STUDY + "export/answers/<slug:table>.csv", export.answers, name="export-answers"),
    path(_DOWNLOAD, downloads.progress, name="download"),
    path(_DOWNLOAD + "file", downloads.built_file, name="download-file"),
    path(_DOWNLOAD + "cancel/", downloads.cancel, name="download-cancel"),
    path(_STUDY + "charts/<slug:name>.<slug:kind>", export.chart, name="chart"),
]
