"""Recognizes the side of a tape or disc in a file name."""

import re
import unicodedata
from typing import NamedTuple

SIDE_LETTERS = ("abcdefgh", "أبجد", "ابجد")
SEPARATORS = " _.,-–—(["
EXPLICIT_PATTERN = re.compile(
    r"(?P<base>.*?)(?:(?<![^\W\d_])|(?<=[a-z])(?=[A-Z]))"
    r"(?i:side|face|côté|seite|lado|dhinaca?|الوجه|وجه)"
    # Without a separator a letter must be a capital, or "faced" would be face D.
    r"(?:[ _.-]*(?P<digits>\d{1,2})|(?P<letter>[ _.-]+[A-Ha-hأابجد]|[A-Hab]))[)\]]?"
)
# A letter alone follows a shelf mark, which has a digit: "speaker_A" and "Plan B" name no side.
LETTER_PATTERN = re.compile(r"(?P<base>\D*\d.*?)(?P<letter>[ _.-]+[A-Ha-h]|(?<=\d)[A-H])")


class Side(NamedTuple):
    base: str  # The name that the sides share. It may be empty, as in "Side A".
    number: int  # 1 for side A.
    is_explicit: bool  # The name has a word for "side", not only a letter.


def parse_side(stem: str) -> Side | None:
    """A bare number, or "part 2", may as well be an episode, so it names no side."""
    stem = unicodedata.normalize("NFC", stem).strip()
    if not (match := EXPLICIT_PATTERN.fullmatch(stem) or LETTER_PATTERN.fullmatch(stem)):
        return None
    if match["letter"]:
        number = max(letters.find(match["letter"][-1].lower()) for letters in SIDE_LETTERS) + 1
    else:
        number = int(match["digits"])
    return Side(match["base"].rstrip(SEPARATORS), number, match.re is EXPLICIT_PATTERN) if number else None
