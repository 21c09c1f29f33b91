"""Excluding a person or counting them again, from their page or the quality page."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from studies.access import study_view
from studies.corpus import InputError
from studies.excluding import count_again, exclude
from studies.models import Study


@require_POST
@study_view
def exclusion(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    person = get_object_or_404(study.participants, pk=pk)
    try:
        if request.POST.get("action") == "count":
            count_again(participant=person, by=request.user)
            messages.success(request, f"The answers of {person.key} count again.")
        else:
            exclude(participant=person, reason=request.POST.get("reason", ""), by=request.user)
            messages.success(request, f"{person.key} is excluded from training and reports.")
    except InputError as error:
        messages.error(request, str(error))
    if request.POST.get("from") == "quality":
        return redirect(reverse("quality", args=[study.slug], query=request.GET))
    return redirect("person", study.slug, pk)
