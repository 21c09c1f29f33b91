from django.urls import path

from studies.views.people import people, person
from studies.views.settings import study_settings
from studies.views.topics import topic, topics

urlpatterns = [
    path("studies/<slug:slug>/topics/", topics, name="topics"),
    path("studies/<slug:slug>/topics/<int:pk>/", topic, name="topic"),
    path("studies/<slug:slug>/people/", people, name="people"),
    path("studies/<slug:slug>/people/<int:pk>/", person, name="person"),
    path("studies/<slug:slug>/settings/", study_settings, name="study-settings"),
]
