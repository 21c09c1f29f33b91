"""What to say when an optional part is not installed."""

from studies.corpus import InputError


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(
        f"{purpose} needs Ordinate's “{extra}” extra, which is not installed. "
        f'In a clone of Ordinate, run: pip install ".[{extra}]"'
    )
