"""Spoken term detection at the default threshold, through the same function as the API.

Usage: python -m benchmarks.search.detection DATA_DIRECTORY [--other-hours 3]

The sets have no word times, so a hit is correct when its clip's sentence has the query word, up to as many
hits as occurrences. A variant or stem hit on a word that the sentence does have is what those match types
promise: it is neither correct nor false, except under "strict precision".
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.db import transaction

from benchmarks.search.generate import use_archive
from benchmarks.search.keywords import choose_absent_words, count_words, list_present_words, list_stems
from benchmarks.search.speech import (
    HUMAN_SET,
    SYNTHETIC_SET,
    Clip,
    decode_other_speech,
    decode_set,
    get_recognizer,
)
from search.request import MAX_HIT_LIMIT, MAX_LIMIT, Filters, SearchRequest
from search.results import MatchType

OTHER_SET = "other"
FALSE_ALARM_WEIGHT = 999.9  # The beta of NIST's term-weighted value.


@dataclass
class Outcome:
    """The counts for one query word."""

    word: str
    occurrence_count: int
    correct_count: int = 0
    false_count: int = 0
    related_count: int = 0  # Variant and stem hits on another form that was said.
    other_speech_count: int = 0  # The false hits that lie in the added speech.
    is_first_correct: bool | None = None

    @property
    def hit_count(self) -> int:
        return self.correct_count + self.false_count + self.related_count


def store_clips(clips: list[Clip], collection_name: str) -> dict[int, Clip]:
    from ingest.models import Collection, Recording
    from ingest.transcripts.passages import append_passages

    stored_clips = {}
    with transaction.atomic():
        collection = Collection.objects.create(name=collection_name)
        for clip in clips:
            recording = Recording.objects.create(language="so", collection=collection, duration=clip.duration)
            append_passages(recording, clip.segments)
            stored_clips[recording.pk] = clip
    return stored_clips


def search_word(
    word: str, clips: dict[int, Clip], references: dict[int, Counter], filters: Filters
) -> Outcome:
    from ingest.access import OPERATOR
    from ingest.retrieval.searching import search_archive

    outcome = Outcome(word, sum(counts[word] for counts in references.values()))
    request = SearchRequest(word, filters, limit=MAX_LIMIT, hit_limit=MAX_HIT_LIMIT)
    for result in search_archive(request, OPERATOR).results:
        said_words = references.get(result.recording.id, Counter())
        correct_count = min(said_words[word], len(result.hits))
        related_count = sum(
            hit.match_type in (MatchType.VARIANT, MatchType.STEM)
            and bool(list_stems(hit.text) & list_stems(" ".join(said_words.keys() - {word})))
            for hit in result.hits
        )
        related_count = min(related_count, len(result.hits) - correct_count)
        outcome.correct_count += correct_count
        outcome.related_count += related_count
        outcome.false_count += len(result.hits) - correct_count - related_count
        outcome.other_speech_count += len(result.hits) * (result.recording.id not in clips)
        if outcome.is_first_correct is None:
            outcome.is_first_correct = bool(correct_count or related_count)
    return outcome


def compute_recall(outcomes: list[Outcome]) -> float:
    return sum(item.correct_count for item in outcomes) / max(
        sum(item.occurrence_count for item in outcomes), 1
    )


def compute_term_weighted_value(outcomes: list[Outcome], duration: float) -> float:
    losses = [
        1
        - item.correct_count / item.occurrence_count
        + FALSE_ALARM_WEIGHT * item.false_count / (duration - item.occurrence_count)
        for item in outcomes
    ]
    return 1 - float(np.mean(losses))


def count_exact_matches(clips: list[Clip], words: list[str]) -> int:
    """Return the occurrences that exact search of the 1-best transcripts finds."""
    found = Counter()
    for clip in clips:
        found += count_words(clip.sentence) & count_words(" ".join(segment.text for segment in clip.segments))
    return sum(found[word] for word in words)


def report_condition(
    clips: dict[int, Clip], absent_words: list[str], filters: Filters, other_duration: float
) -> None:
    references = {pk: count_words(clip.sentence) for pk, clip in clips.items()}
    present_words = list_present_words(list(clips.values()))
    present = [search_word(word, clips, references, filters) for word in present_words]
    absent = [search_word(word, clips, references, filters) for word in absent_words]
    occurrence_count, correct_count, false_count, hit_count, other_speech_count = (
        sum(getattr(item, name) for item in present + absent)
        for name in ("occurrence_count", "correct_count", "false_count", "hit_count", "other_speech_count")
    )
    exact_count = count_exact_matches(list(clips.values()), present_words)
    unknown = [item for item in present if item.word not in get_recognizer().lexicon]
    duration = other_duration + sum(clip.duration for clip in clips.values())
    first_results = [item.is_first_correct for item in present if item.is_first_correct is not None]
    miss_ratio = (occurrence_count - correct_count) / (occurrence_count - exact_count)
    rows = {
        "words, occurrences": f"{len(present)}, {occurrence_count}",
        "recall": f"{compute_recall(present):.3f}",
        "recall of exact search of the 1-best": f"{exact_count / occurrence_count:.3f}",
        "precision": f"{correct_count / (correct_count + false_count):.3f}",
        "strict precision": f"{correct_count / hit_count:.3f}",
        "ATWV": f"{compute_term_weighted_value(present, duration):.3f}",
        "misses / those of exact search": f"{miss_ratio:.2f}",
        "recall outside the lexicon": f"{compute_recall(unknown):.3f} ({len(unknown)} words)",
        "absent words with a hit": f"{np.mean([item.hit_count > 0 for item in absent]):.1%}",
        "absent words with a false hit": f"{np.mean([item.false_count > 0 for item in absent]):.1%}",
        "first result correct": f"{np.mean(first_results):.1%}",
    }
    if other_duration:
        rate = other_speech_count / len(present + absent) / (other_duration / 3600)
        rows["false hits per query and added hour"] = f"{rate:.3f}"
    print("\n".join(f"  {name:38}{value}" for name, value in rows.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--other-hours", type=float, default=3.0)
    arguments = parser.parse_args()
    clip_sets = {name: decode_set(arguments.data_directory, name) for name in (HUMAN_SET, SYNTHETIC_SET)}
    other_clips = decode_other_speech(arguments.data_directory, arguments.other_hours)
    other_duration = sum(clip.duration for clip in other_clips)
    with tempfile.TemporaryDirectory() as directory:
        use_archive(Path(directory))
        from ingest.retrieval.indexing import drain_outbox

        stored_sets = {name: store_clips(clips, name) for name, clips in clip_sets.items()}
        store_clips(other_clips, OTHER_SET)
        drain_outbox()
        for name, clips in clip_sets.items():
            absent_words = choose_absent_words(
                arguments.data_directory, clips, len(list_present_words(clips))
            )
            # The default threshold follows the filtered duration, so a filter acts as a separate archive.
            print(name)
            report_condition(stored_sets[name], absent_words, Filters(collection=(name,)), 0.0)
            print(f"{name} with {other_duration / 3600:.1f} hours of other speech")
            report_condition(
                stored_sets[name], absent_words, Filters(collection=(name, OTHER_SET)), other_duration
            )


if __name__ == "__main__":
    main()
