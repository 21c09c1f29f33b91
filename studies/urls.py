from django.urls import include, path

from studies.desk.entry import join

urlpatterns = [
    path("join/<str:token>/", join, name="join"),
    path("", include("studies.research_urls")),
]
