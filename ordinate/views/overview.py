from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.access import study_view
from studies.models import Study


@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return render(request, "study.html", {"study": study})
