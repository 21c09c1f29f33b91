"""A study's co-researchers. They can do all that its owner can, but share and delete it."""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import PermissionDenied

from studies.corpus import InputError
from studies.corpus.phrasing import quote
from studies.models import Study


def check_owner(study: Study, user: Any) -> None:
    if user.pk != study.owner_id:
        raise PermissionDenied("Only the study's owner can share or delete it.")


def add_collaborator(*, study: Study, username: str, by: Any) -> None:
    check_owner(study, by)
    users = get_user_model().objects
    name = users.model.normalize_username(username.strip())
    user = None if "\0" in name else users.filter(username=name, is_active=True).first()
    if user is None:
        raise InputError(
            f"No researcher has the user name {quote(name)}. Check its spelling and capitals, "
            "or have an account made with the command: ordinate researcher NAME"
        )
    if user.pk == study.owner_id:
        raise InputError("You own this study already.")
    study.collaborators.add(user)


def remove_collaborator(*, study: Study, username: str, by: Any) -> None:
    check_owner(study, by)
    leaving = [user for user in study.collaborators.all() if user.get_username() == username]
    study.collaborators.remove(*leaving)
