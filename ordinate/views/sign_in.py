"""The two ways in for a researcher: a password or a signed link."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ordinate.accounts import holder_of


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": "That user name and password do not match. Capitals count in both."
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "User name"


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "ordinate/sign_in.html"


@login_not_required
@never_cache
@require_safe
def enter(request: HttpRequest, token: str) -> HttpResponse:
    user = holder_of(token)
    if user is None:
        return render(request, "ordinate/bad_link.html", status=404)
    login(request, user, "django.contrib.auth.backends.ModelBackend")
    return redirect("study-list")
