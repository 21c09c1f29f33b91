from django.urls import path

from ordering.views import learning

urlpatterns = [
    path("studies/<slug:slug>/learning/", learning.learning, name="learning"),
    path("studies/<slug:slug>/learning/retry/", learning.retry, name="learning-retry"),
]
