from django.urls import include, path

from studies.desk.entry import join
from studies.desk.open_link import open_link

urlpatterns = [
    path("join/<str:token>/", join, name="join"),
    path("open/<slug:code>/", open_link, name="open-link"),
    path("", include("studies.research_urls")),
]
