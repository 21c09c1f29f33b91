"""A study's settings."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from studies.access import study_view
from studies.configuring import change_settings
from studies.corpus import GRADES
from studies.form_fields import PerTopicField, TextField
from studies.models import Study
from studies.records import ordering_pool

LONGEST_INSTRUCTIONS = 20_000
LONGEST_DEFINITION = 2_000


class SettingsForm(forms.Form):
    title = TextField(label="Title", max_length=500)
    annotators_per_topic = PerTopicField(
        label="Annotators per topic", help_text="Lowering it removes no answers."
    )
    ordering_open = forms.BooleanField(label="Ordering is open", required=False)
    require_sources = forms.BooleanField(
        label="Annotators must open the sources before they order", required=False
    )
    ordering_instructions = TextField(
        label="Instructions for annotators", rows=4, max_length=LONGEST_INSTRUCTIONS
    )
    judging_instructions = TextField(
        label="Instructions for judges", rows=4, max_length=LONGEST_INSTRUCTIONS
    )
    perfect = TextField(label="Perfect", rows=2, max_length=LONGEST_DEFINITION)
    acceptable = TextField(label="Acceptable", rows=2, max_length=LONGEST_DEFINITION)
    poor = TextField(label="Poor", rows=2, max_length=LONGEST_DEFINITION)
    unacceptable = TextField(label="Unacceptable", rows=2, max_length=LONGEST_DEFINITION)


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def study_settings(request: HttpRequest, study: Study) -> HttpResponse:
    pool = ordering_pool(study)
    initial = {
        "title": study.title,
        "annotators_per_topic": pool.per_topic,
        "ordering_open": pool.is_open,
        "require_sources": study.require_sources,
        "ordering_instructions": study.ordering_instructions,
        "judging_instructions": study.judging_instructions,
        **study.grade_definitions,
    }
    form = SettingsForm(request.POST or None, initial=initial)
    if form.is_valid():
        given = dict(form.cleaned_data)
        definitions = {grade: given.pop(grade) for grade in GRADES}
        change_settings(study=study, grade_definitions=definitions, **given)
        messages.success(request, "The settings are saved.")
        return redirect("study-settings", study.slug)
    context = {"study": study, "form": form, "definitions": [form[grade] for grade in GRADES]}
    return render(request, "studies/settings.html", context)
