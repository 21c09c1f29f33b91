from django.urls import path

from studies.views.exclusion import exclusion
from studies.views.people import people, person
from studies.views.recruiting import open_links
from studies.views.settings import study_settings
from studies.views.topics import topics

urlpatterns = [
    path("studies/<slug:slug>/topics/", topics, name="topics"),
    path("studies/<slug:slug>/people/", people, name="people"),
    path("studies/<slug:slug>/people/<int:pk>/", person, name="person"),
    path("studies/<slug:slug>/people/<int:pk>/exclusion/", exclusion, name="person-exclusion"),
    path("studies/<slug:slug>/recruiting/", open_links, name="recruiting"),
    path("studies/<slug:slug>/settings/", study_settings, name="study-settings"),
]
