"""Mending a wrong split between sentences."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from ordinate.topic_edits import join_sentences, split_sentence, why_fixed
from ordinate.views.topic import reporting, whole_number
from studies.access import study_view
from studies.corpus.revising import pieces
from studies.models import Study


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def sentence(
    request: HttpRequest, study: Study, pk: int, document: int, number: int
) -> HttpResponse:
    topic = get_object_or_404(study.topics, pk=pk)
    article = get_object_or_404(topic.documents, pk=document)
    back = reverse("topic", args=[study.slug, pk]) + "?mend"
    if request.method == "POST":
        digest = request.POST.get("digest", "")
        with reporting(request, topic):
            if "join" in request.POST:
                join_sentences(topic=topic, document=article.key, sentence=number, digest=digest)
                messages.success(request, "The sentences are joined.")
            else:
                at = whole_number(request.POST.get("at", ""))
                split_sentence(
                    topic=topic, document=article.key, sentence=number, at=at, digest=digest
                )
                messages.success(request, "The sentence is split.")
        return redirect(back)
    if why_fixed(topic):
        return redirect(back)
    sentences = [text for paragraph in article.paragraphs for text in paragraph]
    if not 1 <= number <= len(sentences):
        raise Http404
    context = {
        "study": study,
        "topic": topic,
        "back": back,
        "sentence": sentences[number - 1],
        "pieces": pieces(sentences[number - 1]),
        "following": sentences[number] if number < len(sentences) else "",
    }
    return render(request, "ordinate/topic/sentence.html", context)
