"""Researchers' accounts, and the links that sign them in."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

from studies.corpus import InputError

FIRST_NAME = "researcher"
LINK_LIFETIME = timedelta(hours=24)


def first_researcher() -> User:
    """The oldest staff account. A new installation gets one, without a password."""
    oldest = User.objects.filter(is_staff=True, is_active=True).order_by("pk").first()
    return oldest or ensure_researcher(name=FIRST_NAME)[0]


def ensure_researcher(*, name: str) -> tuple[User, bool]:
    """The account of that name, and whether it is new. The first of all is staff."""
    name = _valid_name(name)
    if known := User.objects.filter(username__iexact=name).first():
        return known, False
    defaults = {"password": make_password(None), "is_staff": not User.objects.exists()}
    return User.objects.get_or_create(username=name, defaults=defaults)


def find_researcher(name: str) -> User:
    if known := User.objects.filter(username__iexact=_valid_name(name)).first():
        return known
    raise InputError(
        f"No researcher is called {name!r}. Make the account with the researcher command."
    )


def sign_in_path(user: User) -> str:
    return reverse("enter", args=[_signer(user).sign(str(user.pk))])


def holder_of(token: str) -> User | None:
    """Whom a sign-in link belongs to, while it is valid."""
    claimed = token.partition(".")[0]
    if not (claimed.isascii() and claimed.isdigit() and len(claimed) < 10):
        return None
    try:
        user = User.objects.get(pk=claimed, is_active=True)
        _signer(user).unsign(token, max_age=LINK_LIFETIME)
    except (User.DoesNotExist, BadSignature):
        return None
    return user


def _signer(user: User) -> TimestampSigner:
    # The password's hash is in the salt, so that a new password voids every earlier link.
    return TimestampSigner(salt=f"ordinate.enter:{user.password}", sep=".")


def _valid_name(name: str) -> str:
    try:
        return User._meta.get_field("username").clean(User.normalize_username(name), None)
    except ValidationError:
        raise InputError(
            f"{name!r} cannot be a user name. Use up to 150 letters, digits and @ . + - _"
        ) from None
