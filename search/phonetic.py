"""The second pass of phonetic search: scores a query against candidate passages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from asr.posteriors import Posteriors
from languages import get_language
from languages.tokens import fold_text
from search.calibration import MIN_CONFIDENCE, Calibration
from search.documents import ArchiveLoader, Candidate, PassageText
from search.sounds import fold_sounds, join_sounds

# Text has no posteriors, so each letter that differs from the query has this cost.
TEXT_EDIT_COST = 5.0
# Keeps minimal pairs such as Somali bad (sea) and baad (extortion) apart in text.
MIN_TEXT_KEY_LENGTH = 5
TEXT_LETTERS_PER_EDIT = 7
MAX_PHONETIC_CONFIDENCE = 0.999


class Spot(NamedTuple):
    """A place that sounds like the query. Times are seconds in the recording."""

    recording_id: int
    passage_id: int
    start: float
    end: float
    confidence: float


def list_spoken_words(text: str, language_code: str) -> list[str]:
    return [token.text for token in get_language(language_code).expand_text(text)]


def match_candidates(
    text: str,
    candidates: Sequence[Candidate],
    loader: ArchiveLoader,
    calibration: Calibration,
    threshold: float,
) -> list[Spot]:
    """Return the spots of the query `text` whose confidence reaches `threshold`."""
    groups = defaultdict(list)
    for candidate in candidates:
        posteriors = candidate.posteriors
        # Hashing an alphabet for each of a thousand candidates would cost as much as scoring them.
        model_key = (id(posteriors.alphabet), posteriors.frame_duration) if posteriors else None
        groups[candidate.language, model_key].append(candidate)
    spots: list[Spot] = []
    for (language_code, model_key), group in groups.items():
        if model_key:
            spots += _match_posteriors(list_spoken_words(text, language_code), group, calibration, threshold)
        else:
            spots += _match_texts(text, group, loader, calibration)
    return [
        spot._replace(confidence=min(spot.confidence, MAX_PHONETIC_CONFIDENCE))
        for spot in spots
        if max(threshold, MIN_CONFIDENCE) <= min(spot.confidence, MAX_PHONETIC_CONFIDENCE)
    ]


def _match_posteriors(
    words: list[str], candidates: list[Candidate], calibration: Calibration, threshold: float
) -> Iterator[Spot]:
    # Importing Numba takes longer than a whole text search, so it waits until there are posteriors.
    from asr.spotting import EditCosts, spot_keyword

    passages: list[Posteriors] = [candidate.posteriors for candidate in candidates if candidate.posteriors]
    letter_count = sum(len(passages[0].alphabet.encode_word(word)) for word in words)
    if 2 * letter_count < len(join_sounds(words)):
        return  # The query is in another script.
    max_cost = calibration.compute_max_cost(letter_count, threshold)
    for detection in spot_keyword(words, passages, max_cost, EditCosts()):
        candidate = candidates[detection.passage_index]
        confidence = calibration.compute_confidence(letter_count, detection.cost)
        start, end = candidate.start + detection.start, candidate.start + detection.end
        yield Spot(candidate.recording_id, candidate.passage_id, start, end, confidence)


def _match_texts(
    text: str, candidates: list[Candidate], loader: ArchiveLoader, calibration: Calibration
) -> Iterator[Spot]:
    language = get_language(candidates[0].language)
    key = join_sounds(token.text for token in language.normalize_text(text))
    if len(key) < MIN_TEXT_KEY_LENGTH:
        return
    # A cheap test on the raw text spares most candidates the analysis.
    recording_ids = {
        candidate.passage_id: candidate.recording_id
        for candidate in candidates
        if fuzz.partial_ratio(key, fold_sounds(fold_text(candidate.text).replace(" ", "")), score_cutoff=75)
    }
    for passage_id, passage in loader.load_passages(recording_ids).items():
        for start, end, distance in _find_similar_spans(key, passage):
            confidence = calibration.compute_confidence(len(key), distance * TEXT_EDIT_COST)
            yield Spot(recording_ids[passage_id], passage_id, start, end, confidence)


def _find_similar_spans(key: str, passage: PassageText) -> Iterator[tuple[float, float, int]]:
    """Yield the times and edit distance of each non-overlapping run of whole words that is near `key`."""
    tokens = get_language(passage.language).normalize_text(passage.text)
    keys = [fold_sounds(token.text) for token in tokens]
    max_distance = len(key) // TEXT_LETTERS_PER_EDIT
    spans = []
    for first in range(len(keys)):
        joined = ""
        for last in range(first, len(keys)):
            joined += keys[last].removeprefix(joined[-1:])
            if len(joined) > len(key) + max_distance:
                break
            distance = Levenshtein.distance(key, joined, score_cutoff=max_distance)
            if distance <= max_distance:
                spans.append((distance, first, last))
    claimed: set[int] = set()
    for distance, first, last in sorted(spans):
        if claimed.isdisjoint(range(first, last + 1)):
            claimed.update(range(first, last + 1))
            yield *passage.get_times(tokens[first].start, tokens[last].start), distance
