from django.urls import include, path

from ordinate.views.bundles import serve_bundle
from ordinate.views.health import health

urlpatterns = [
    # Routes are tried in turn, and nearly all requests are the desks'.
    path("order/", include("annotator.urls")),
    path("judge/", include("evaluation.urls")),
    path("assets/<str:digest>/<str:name>", serve_bundle, name="bundle"),
    path("health/", health, name="health"),
    path("", include("ordinate.research_urls")),
    path("", include("ordinate.overview_urls")),
    path("", include("ordinate.import_urls")),
    path("", include("ordinate.trial_urls")),
    path("", include("ordinate.api.urls")),
    path("", include("studies.urls")),
    path("", include("ordering.urls")),
    path("", include("evaluation.round_urls")),
    path("", include("evaluation.result_urls")),
    path("", include("evaluation.experiment_urls")),
    path("", include("evaluation.monitoring_urls")),
]
