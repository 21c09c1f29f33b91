"""The demo study, with a visitor in each role."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.crypto import salted_hmac

from ordinate.transfer import import_study
from studies.corpus import read_study
from studies.links import issue_link, link_path
from studies.lookup import free_slug
from studies.models import Participant, Role, Study

# Study files hold no identities, so this one tells the demo from any study that a user imported.
_VISITOR = "Demo visitor"


@transaction.atomic
def open_demo(*, owner: User) -> dict[str, str]:
    """Load the demo unless it is there already. Returns the path of each role's link."""
    study = Study.objects.filter(
        participants__identity=_VISITOR, participants__key__in=map(_visitor_key, Role)
    ).first()
    if study is None:
        data = read_study(settings.ASSETS_DIR / "fixtures" / "demo-en.json")
        study = import_study(data=data, slug=free_slug("demo"), owner=owner)
    paths = {}
    for role in Role:
        visitor, _ = study.participants.get_or_create(
            key=_visitor_key(role), defaults={"identity": _VISITOR}
        )
        token = issue_link(participant=visitor, role=role, token=_token(visitor, role))
        paths[str(role.label)] = link_path(token)
    return paths


def _visitor_key(role: str) -> str:
    return f"demo-{role}"


def _token(visitor: Participant, role: str) -> str:
    """The same on every start, until the researcher revokes it."""
    revoked = visitor.links.filter(role=role, revoked__isnull=False).count()
    identity = f"{visitor.pk}:{role}:{revoked}"
    return salted_hmac("ordinate.demo", identity, algorithm="sha256").hexdigest()[:32]
