"""Where playback of a hit starts, and how a hit is presented."""

from django.http import QueryDict
from django.utils.http import urlencode

from search.results import Hit

LEAD_IN = 1.0  # Seconds that play before a hit, so that the listener hears the word begin.
UNCERTAIN_CONFIDENCE = 0.5  # Below this, a hit or a word is more likely wrong than right.


def compute_playback_start(word_start: float) -> float:
    return max(word_start - LEAD_IN, 0.0)


def format_playback_start(word_start: float) -> str:
    return f"{compute_playback_start(word_start):.2f}"


def is_uncertain(hit: Hit) -> bool:
    return hit.confidence < UNCERTAIN_CONFIDENCE


def encode_hit_parameters(parameters: QueryDict) -> str:
    """Return the query string with which a recording's page finds the same hits."""
    names = ("q", "min_confidence", "operator")
    return urlencode({name: value for name in names if (value := parameters.get(name))})
