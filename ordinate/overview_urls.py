from django.urls import path

from ordinate.views import overview, purpose, sentence, sharing, topic

_STUDY = "studies/<slug:slug>/"
_TOPIC = _STUDY + "topics/<int:pk>/"

urlpatterns = [
    path(_STUDY, overview.overview, name="study"),
    path(_STUDY + "status/", overview.status, name="study-status"),
    path(_STUDY + "sharing/", sharing.sharing, name="sharing"),
    path(_STUDY + "delete/", sharing.delete, name="study-delete"),
    path(_STUDY + "topics/suggest/", topic.suggest_all, name="topics-suggest"),
    path(_TOPIC, topic.topic, name="topic"),
    path(_TOPIC + "purpose/", purpose.purpose, name="topic-purpose"),
    path(_TOPIC + "delete/", topic.delete, name="topic-delete"),
    path(_TOPIC + "sentences/<int:document>/<int:number>/", sentence.sentence, name="sentence"),
]
