"""Erases who a participant is. Their answers stay, under a pseudonym."""

from evaluation.models import FrozenText, KeptResults
from evaluation.results.built_files import forget_downloads
from ordering.models import SystemOrdering
from studies.corpus import InputError
from studies.models import Participant, Role, Run, Study
from studies.people.erased_names import name_hashes
from studies.people.links import free_keys, revoke_links
from studies.people.questionnaire import erase_free_text
from studies.versions import rename_author
from studies.work.lock import locked


def erase_identity(*, participant: Participant, new_pseudonym: bool = False) -> None:
    """`new_pseudonym` is for an imported id that is itself a name. Nothing can be undone."""
    with locked(participant.study_id):
        _forget_uploads(participant.study)
        forget_downloads(study=participant.study)
        participant.refresh_from_db()
        names = (participant.identity, participant.key if new_pseudonym else "")
        hashes = name_hashes(participant.study, names)
        participant.erased_names = sorted({*participant.erased_names, *hashes})
        # A file's own keys on a participant are facts about the person, such as an address.
        participant.identity, participant.recruitment, participant.extra = "", {}, {}
        erase_free_text(participant=participant)
        for role in Role:
            revoke_links(participant=participant, role=role)
        if new_pseudonym:
            _rename(participant)
        participant.save(update_fields=["key", "identity", "recruitment", "extra", "erased_names"])


def _forget_uploads(study: Study) -> None:
    """All of them, with their previews: a name cannot be sought reliably in a zip or a workbook."""
    if study.runs.filter(kind="import", state__in=Run.ACTIVE).exists():
        raise InputError("Files are being imported, and may name this person. Erase after that.")
    study.imports.all().delete()
    study.runs.filter(kind__in=("preview", "import"), state=Run.State.FAILED).delete()


def _rename(participant: Participant) -> None:
    study, old = participant.study, participant.key
    roles = {
        *participant.assignments.values_list("role", flat=True),
        *participant.links.values_list("role", flat=True),
    }
    new = next(free_keys(study, Role.JUDGE if roles == {Role.JUDGE} else Role.ANNOTATOR))
    SystemOrdering.objects.filter(topic__study=study, author=old).update(author=new)
    FrozenText.objects.filter(task__pool__study=study, author=old).update(author=new)
    rename_author(study=study, old=old, new=new)
    KeptResults.objects.filter(study=study).delete()
    participant.key = new
