from django.urls import path

from ordinate.views.trial import trial

urlpatterns = [
    path("studies/<slug:slug>/try/<slug:name>/", trial, name="trial"),
    path("studies/<slug:slug>/try/<slug:name>/<int:number>/", trial, name="trial-task"),
    path(
        "studies/<slug:slug>/try/<slug:name>/<int:number>/<slug:action>/", trial, name="trial-save"
    ),
]
