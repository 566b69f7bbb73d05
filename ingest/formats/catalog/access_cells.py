"""Interprets the cells in which a catalog states who may use a recording."""

import datetime
from typing import NamedTuple

from ingest.description.edtf import parse_edtf
from ingest.description.folding import fold_label
from ingest.errors import DateError

YES_LABELS = "yes|y|true|1|x|oui|vrai|نعم|haa"
NO_LABELS = "no|n|false|0|none|non|faux|aucune|لا|maya"
RESTRICTED_LABELS = (
    "private|restricted|confidential|closed|internal|staff only|do not publish|not for broadcast"
    "|privé|restreint|accès restreint|confidentiel|fermé|interne|non communicable"
    "|ne pas diffuser|ne pas publier|خاص|سري|مقيد"
)
# The first four are the values of ingest.models.Access, and UNCLEAR is anything else.
PRIVATE, EMBARGOED, CATALOG_ONLY, PUBLIC, UNCLEAR = (
    "private",
    "embargoed",
    "catalog_only",
    "public",
    "unclear",
)
LEVELS_BY_EXPOSURE = (PRIVATE, UNCLEAR, EMBARGOED, CATALOG_ONLY, PUBLIC)
LEVEL_LABELS = {
    PRIVATE: f"{NO_LABELS}|{RESTRICTED_LABELS}",
    EMBARGOED: "embargoed|embargo|sous embargo",
    CATALOG_ONLY: "catalog only|catalogue only|metadata only|catalogue seulement|notice seule|الفهرس فقط",
    PUBLIC: f"{YES_LABELS}|public|open|open access|unrestricted|published|libre|accès libre|ouvert|عام|متاح",
}


class AccessRule(NamedTuple):
    level: str
    embargo_until: datetime.date | None = None


def _fold_labels(labels: str) -> set[str]:
    return {fold_label(label) for label in labels.split("|")}


LEVELS_BY_LABEL = {label: level for level, labels in LEVEL_LABELS.items() for label in _fold_labels(labels)}
RESTRICTED = _fold_labels(RESTRICTED_LABELS)
AFFIRMATIONS = _fold_labels(YES_LABELS) | RESTRICTED
NEGATIONS = _fold_labels(NO_LABELS) | {"", "no restrictions", "unrestricted"}


def parse_access_cell(cell: str) -> str:
    """A blank cell is unclear too: in a "Publish" column it usually means no."""
    return LEVELS_BY_LABEL.get(fold_label(cell), UNCLEAR)


def parse_restriction_cell(cell: str) -> str | None:
    """Read a column such as "Confidential". Return None if it restricts nothing."""
    label = fold_label(cell)
    return None if label in NEGATIONS else PRIVATE if label in AFFIRMATIONS else UNCLEAR


def is_restrictive_rights_cell(cell: str) -> bool:
    return fold_label(cell) in RESTRICTED


def get_first_public_day(date: str) -> datetime.date:
    """An embargo until "2030" or "March 2030" covers all of that period."""
    date_range = parse_edtf(date)
    if date_range.latest is None:
        raise DateError(f"the embargo date={date!r} has no end")
    return date_range.latest + datetime.timedelta(days=date_range.earliest != date_range.latest)


def combine_levels(levels: list[str], embargo_until: datetime.date | None) -> AccessRule | None:
    """Return the most restrictive reading of a row's cells, or None if it has none."""
    if embargo_until and embargo_until > datetime.date.today():
        # An embargo ends in full publication, which a "catalog only" cell forbids.
        levels = [PRIVATE] if CATALOG_ONLY in levels else [*levels, EMBARGOED]
    if not levels:
        return None
    level = min(levels, key=LEVELS_BY_EXPOSURE.index)
    return AccessRule(level, embargo_until if level == EMBARGOED else None)
