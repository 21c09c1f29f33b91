from django.urls import path

from ordinate.views.overview import overview

urlpatterns = [path("studies/<slug:slug>/", overview, name="study")]
