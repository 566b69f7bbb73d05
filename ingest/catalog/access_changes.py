"""Decides what a catalog's access columns do. They restrict freely, and publish only on request."""

import datetime

from ingest.formats.catalog.access_cells import UNCLEAR, AccessRule
from ingest.models import Access, AuditEntry

PRIVATE_RULE = AccessRule(Access.PRIVATE.value)
AUDIT_ACTION = "import_access"  # Differs from a librarian's "set_access", which an import must not undo.


def choose_access(
    stated: AccessRule | None, current: AccessRule, *, publish: bool, is_protected: bool
) -> tuple[AccessRule, str]:
    """Return the access after the import, and the reason if it differs from what was asked."""
    if stated == current:
        return current, ""
    if stated is None:
        # Publishing a catalog lifts neither an embargo nor a catalog-only state.
        stated = AccessRule(Access.PUBLIC.value) if publish and current == PRIVATE_RULE else current
    elif stated.level == UNCLEAR:
        return current, "the row does not clearly allow publication" if publish else ""
    elif (
        stated.level == Access.EMBARGOED
        and (stated.embargo_until or datetime.date.min) <= datetime.date.today()
    ):
        if stated.embargo_until or current.level == Access.EMBARGOED:
            return current, "the row's embargo has no end date in the future"
        stated = PRIVATE_RULE
    if _is_no_wider(stated, current):
        return stated, ""
    if not publish:
        return current, "publication was not requested"
    return (current, "a librarian restricted it") if is_protected else (stated, "")


def load_protected_ids() -> set[int]:
    """Return the recordings whose access a person has set."""
    entries = AuditEntry.objects.filter(action="set_access", details__changes__has_key="access")
    return set(entries.exclude(recording=None).values_list("recording_id", flat=True))


def _is_no_wider(new: AccessRule, old: AccessRule) -> bool:
    if new.embargo_until and old.embargo_until:
        return new.embargo_until >= old.embargo_until
    return new in (old, PRIVATE_RULE) or old.level == Access.PUBLIC
