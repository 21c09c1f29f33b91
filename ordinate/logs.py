"""Keeps secrets out of the log."""

import logging
import re

_TOKEN_IN_PATH = re.compile(r"(/(?:join|enter|open)/)[^/\s'\"]+")


class HideTokens(logging.Filter):
    """A link signs its holder in, so a logged path must not carry the token."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = _TOKEN_IN_PATH.sub(r"\1…", record.getMessage()), ()
        return True
