"""The two background runs of an import."""

from ordinate.importing.adding import Addition, plan_addition, store_addition
from ordinate.importing.hints import read_hints
from ordinate.importing.preview import preview_of, refusal
from ordinate.importing.uploads import drop_files, load_files
from ordinate.models import Import
from studies.corpus import InputError
from studies.models import Study
from studies.runs import Progress
from studies.worker import Superseded

State = Import.State


def preview(*, study: Study, progress: Progress, upload: int, version: int) -> None:
    waiting = study.imports.filter(pk=upload, version=version, state=State.READING)
    if row := waiting.first():
        try:
            addition = _plan(row, progress)
        except InputError as error:
            waiting.update(state=State.STUCK, preview=row.preview | refusal(error))
        else:
            found = preview_of(addition.understanding, addition.before)
            waiting.update(state=State.READY, preview=found)


def store(*, study: Study, progress: Progress, upload: int, version: int) -> None:
    """The files are read again, because the study may have changed since the preview."""
    this = study.imports.filter(pk=upload, version=version)
    waiting = this.filter(state=State.STORING)
    if row := waiting.first():
        try:
            addition = _plan(row, progress)
            found = preview_of(addition.understanding, addition.before)

            def finish() -> None:
                if not waiting.update(state=State.DONE, preview=found):
                    raise Superseded

            label = f"import-{upload}"
            store_addition(
                study=study, addition=addition, label=label, progress=progress, finish=finish
            )
        except InputError as error:
            # Raises if another worker has the run now: the verdict is then that worker's.
            progress("Stopping", 0, 0)
            waiting.update(state=State.STUCK, preview=refusal(error))
    for done in this.filter(state=State.DONE):
        drop_files(done)


def _plan(upload: Import, progress: Progress) -> Addition:
    progress("Opening the files", 0, 0)
    files, hints = load_files(upload), read_hints(upload.hints)
    return plan_addition(study=upload.study, files=files, hints=hints, progress=progress)
