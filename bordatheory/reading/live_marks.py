"""The marks on a live study's files, which keep them from being read as a uniform sample."""

import re

from bordatheory.errors import InputError

SAVED_KIND = "bordatheory study"
# No word and no date is made of these.
CODE_LETTERS, CODE_LENGTH = "bcdfghjkmnpqrstvwxz", 6
SHEET_ID = re.compile(rf"live-([{CODE_LETTERS}]{{{CODE_LENGTH}}})-([0-9]{{1,12}})")

_SAVED = re.compile(rf'"kind"\s*:\s*"{SAVED_KIND}"')


def sheet_id(code: str, number: int) -> str:
    """A sheet's name in a file. The mark is part of it, so it stays when other columns or the titles go."""
    return f"live-{code}-{number}"


def refuse_live_study(text: str) -> None:
    """Raises InputError if the text is from a live study's sheets, log or saved file."""
    if ("live-" in text and SHEET_ID.search(text)) or (SAVED_KIND in text and _SAVED.search(text)):
        raise InputError(
            "this comes from a live study, which chose its sheets and when to stop by the answers so far. They are "
            "no uniform sample, so scores and verdicts from them would be wrong. "
            "`bordatheory study status FOLDER` has its result, as `Study.result()` does in Python."
        )
