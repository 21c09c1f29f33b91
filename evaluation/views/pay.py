"""The pay sheet's page and its CSV. The terms are in the address, so nothing is stored."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evaluation.results.downloads import pay_recipe
from evaluation.results.pay import HOUR, TASK, Terms, money, pay_sheet
from evaluation.views.downloads import page_download
from studies.corpus import InputError
from studies.models import Role, Study
from studies.people.access import study_view

PER_PAGE = 100
BONUSES_AT_ONCE = 200


class MoneyField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        super().__init__(required=False, widget=widget, **options)

    def validate(self, value: str) -> None:
        try:
            money(value or "0")
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class TermsForm(forms.Form):
    rate = MoneyField(label="Rate")
    per = forms.ChoiceField(
        label="For each", required=False, choices=[(HOUR, "Active hour"), (TASK, "Task")]
    )
    paid = MoneyField(label="Already paid to each")
    role = forms.ChoiceField(
        label="Work as",
        required=False,
        choices=[("", "Either role"), (Role.ANNOTATOR, "Annotator"), (Role.JUDGE, "Judge")],
    )
    excluded = forms.ChoiceField(
        label="Bonus if excluded",
        required=False,
        choices=[("yes", "Yes"), ("no", "No")],
    )

    def terms(self) -> Terms:
        if not self.is_valid():
            return Terms()
        given = dict(self.cleaned_data)
        return Terms.read(pay_excluded=given.pop("excluded") != "no", **given)


@require_safe
@study_view
def pay(request: HttpRequest, study: Study) -> HttpResponse:
    form = TermsForm(request.GET)
    sheet = pay_sheet(study, form.terms())
    lines = sheet.bonus_lines.splitlines()
    context = {
        "study": study,
        "form": form,
        "sheet": sheet,
        "page": Paginator(sheet.lines, PER_PAGE).get_page(request.GET.get("people")),
        "has_excluded": any(line.person.excluded for line in sheet.lines),
        "batches": [
            "\n".join(lines[start : start + BONUSES_AT_ONCE])
            for start in range(0, len(lines), BONUSES_AT_ONCE)
        ],
    }
    return render(request, "evaluation/pay.html", context)


@require_safe
@study_view
def pay_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    form = TermsForm(request.GET)
    if not form.is_valid():
        return HttpResponse(form.errors.as_text(), "text/plain; charset=utf-8", status=400)
    return page_download(request, study, pay_recipe(study, form.terms()))
