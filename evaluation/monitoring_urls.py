from django.urls import path

from evaluation.views.coverage import coverage
from evaluation.views.erasure import erasure
from evaluation.views.quality import quality

urlpatterns = [
    path("studies/<slug:slug>/coverage/", coverage, name="coverage"),
    path("studies/<slug:slug>/quality/", quality, name="quality"),
    path("studies/<slug:slug>/people/<int:pk>/erase/", erasure, name="person-erasure"),
]
