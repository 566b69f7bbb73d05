from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.spans import SpanIndex, has_overlap, subtract_spans
from asr.transcript import Segment
from ingest.errors import CurationError
from ingest.models import Recording, TranscriptStatus
from ingest.review.progress import get_reviewed_duration
from ingest.transcripts.corrections import ConflictError, SegmentEdit, save_correction
from ingest.transcripts.passages import (
    load_complete_transcript,
    load_transcript,
    replace_passages,
    store_output,
)
from ingest.transcripts.redactions import add_redaction
from ingest.transcripts.revisions import TextDifference, compare_texts, restore_revision
from ingest.transcripts.segment_cutting import cut_segment
from ingest.transcripts.timeline_shift import shift_timeline
from tests.ingest.decoded import build_decoded_segment, correct_passage, list_passages, list_texts
from tests.ingest.factories import build_segment, create_recording

pytestmark = pytest.mark.django_db


def test_new_output_is_stored_around_a_correction():
    recording = create_recording(build_segment("kow laba", 0), build_segment("sadex afar", 1), duration=9)
    correct_passage(list_passages(recording)[1], "saddex afar")
    replace_passages(recording, [build_segment("a bb ccc d ee fff")])

    assert list_texts(recording) == ["a bb", "saddex afar", "ee fff"]


def test_output_outside_the_stored_range_stays_until_it_is_replaced():
    recording = create_recording(build_segment("kow laba saddex afar"), "shan")
    store_output(recording, [build_segment("un deux")], 0, 1)

    assert list_texts(recording) == ["un deux", "saddex afar", "shan"]


def test_an_emptied_segment_is_not_filled_by_a_new_decode():
    recording = create_recording(build_decoded_segment("roob ayaa"))
    correct_passage(list_passages(recording)[0], "", is_reviewed=False)
    replace_passages(recording, [build_decoded_segment("roob ayaa")])

    assert load_transcript(recording) == []


def test_an_edit_replaces_output_that_arrived_while_it_was_typed():
    recording = create_recording("kow laba", duration=9)
    [passage] = list_passages(recording)
    replace_passages(recording, [build_segment("a bb ccc")])
    correct_passage(passage, "koow labo")

    assert list_texts(recording) == ["koow labo", "ccc"]


def test_the_second_of_two_edits_conflicts_until_it_overrides_the_first():
    recording = create_recording("kow laba")
    [passage] = list_passages(recording)
    correct_passage(passage, "first edit")
    with pytest.raises(ConflictError) as error:
        correct_passage(passage, "second edit")
    assert list_texts(recording) == ["first edit"]

    overridden_ids = [current.passage_id for current in error.value.passages]
    save_correction(
        recording, [passage.pk], [SegmentEdit(0, 1, "second")], None, overridden_ids=overridden_ids
    )
    assert list_texts(recording) == ["second"]


def test_a_repeated_change_is_applied_once():
    recording = create_recording(duration=9)
    revisions = [
        save_correction(recording, [], [SegmentEdit(1, 2, "kow")], None, change_id="a") for _ in "12"
    ]

    assert revisions[0] == revisions[1]
    assert list_texts(recording) == ["kow"]


def test_an_id_of_another_recording_is_not_replaced():
    recording, other = create_recording(duration=9), create_recording("kow")
    save_correction(recording, [list_passages(other)[0].pk], [SegmentEdit(0, 1, "laba")], None)

    assert list_texts(other) == ["kow"]


def test_corrected_words_are_timed_by_the_stored_posteriors():
    spoken = build_decoded_segment("bisha ramadaan la arkay", 5)
    wrong_word = replace(spoken.words[0], end=spoken.words[-1].end, text="qalad")
    recording = create_recording(replace(spoken, text="qalad", words=(wrong_word,)))
    correct_passage(list_passages(recording)[0], "Bisha, Ramadaan la arkay")
    # The posteriors of a reviewed passage are not public, and still time its next edit.
    correct_passage(list_passages(recording)[0], "bisha ramadaan la arkay")

    [segment] = load_transcript(recording)
    expected_starts = [word.start for word in spoken.words]
    assert [word.start for word in segment.words] == pytest.approx(expected_starts, abs=0.03)
    assert segment.words[1].roots


def test_without_posteriors_a_new_word_lies_between_its_unchanged_neighbors():
    recording = create_recording(build_segment("kow qalad saddex", confidence=0.3))
    correct_passage(list_passages(recording)[0], "kow laba saddex", is_reviewed=False)

    words = load_transcript(recording)[0].words
    assert [(word.start, word.end, word.confidence) for word in words] == [
        (0, 0.5, 0.3),
        (0.5, 1, 1),
        (1, 1.5, 0.3),
    ]


def test_only_the_sounds_of_untouched_words_stay_searchable():
    recording = create_recording(build_decoded_segment("geel ari"))
    correct_passage(list_passages(recording)[0], "geela ari", is_reviewed=False)

    assert load_transcript(recording)[0].letters == "ari"


@pytest.mark.parametrize(
    "edit",
    [
        SegmentEdit(2, 1, "a"),
        SegmentEdit(-1, 1, "a"),
        SegmentEdit(float("nan"), 1, "a"),
        SegmentEdit(0, float("inf"), "a"),
        SegmentEdit(50, 51, "a"),
        SegmentEdit(0, 1, "a " * 20_000),
        SegmentEdit(0, 1, "a", language="?"),
    ],
)
def test_an_invalid_edit_is_refused(edit):
    with pytest.raises(CurationError):
        save_correction(create_recording("kow"), [], [edit], None)


def test_a_recording_is_reviewed_while_all_its_segments_are():
    recording = create_recording(
        "kow laba", "afar", transcript_status=TranscriptStatus.MACHINE, model_name="m"
    )
    correct_passage(list_passages(recording)[0], "kow laba")
    assert get_reviewed_duration(Recording.objects.all()) == 1

    revision = correct_passage(list_passages(recording)[1], "afar")
    assert Recording.objects.get().transcript_status == TranscriptStatus.REVIEWED
    assert get_reviewed_duration(Recording.objects.all()) == recording.duration

    restore_revision(revision, None)
    assert Recording.objects.get().transcript_status == TranscriptStatus.MACHINE


def test_a_few_typed_words_do_not_make_a_long_recording_reviewed():
    recording = create_recording(transcript_status=TranscriptStatus.NO_MODEL, duration=600)
    for start in (0, 5):
        save_correction(recording, [], [SegmentEdit(start, start + 5, "kow")], None)

    assert Recording.objects.get().transcript_status == TranscriptStatus.IMPORTED


def test_restoring_the_first_revision_brings_back_the_machine_output():
    original = build_decoded_segment("roob ayaa")
    recording = create_recording(original)
    edits = [SegmentEdit(0, 0.4, "roobka"), SegmentEdit(0.4, original.end, "baa")]
    first = save_correction(recording, [list_passages(recording)[0].pk], edits, None)
    correct_passage(list_passages(recording)[1], "waa")
    restore_revision(first, None)

    assert load_transcript(recording, include_hypotheses=True) == [original]
    assert recording.revisions.count() == 3


def test_restoring_keeps_a_merged_neighbor_and_an_overlapping_speaker():
    recording = create_recording(
        build_segment("kow laba"), build_segment("haa", 0.2), build_segment("afar", 1)
    )
    first = correct_passage(list_passages(recording)[0], "koow labo")
    left, _overlapping, right = list_passages(recording)
    save_correction(recording, [left.pk, right.pk], [SegmentEdit(0, 1.5, "koow labo shan")], None)
    restore_revision(first, None)

    assert list_texts(recording) == ["kow laba", "haa", "shan"]


def test_shifting_moves_corrections_redactions_and_history_together():
    recording = create_recording("kow", "laba sir saddex")
    revision = correct_passage(list_passages(recording)[1], "labo sir saddex")
    add_redaction(recording, 10.5, 11)
    shift_timeline(recording, 5, 100)

    assert [(item.start, item.text) for item in load_transcript(recording)] == [
        (0, "kow"),
        (110, "labo saddex"),
    ]
    revision.refresh_from_db()
    restore_revision(revision, None)
    assert load_complete_transcript(recording)[1] == build_segment("laba sir saddex", 110)


def test_comparison_groups_adjacent_changes():
    assert compare_texts("a b c d", "a x d e") == [
        TextDifference("a"),
        TextDifference("", "b c", "x"),
        TextDifference("d"),
        TextDifference("", "", "e"),
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 4), st.floats(0.01, 1)), max_size=3))
def test_cutting_leaves_no_part_in_the_removed_spans_and_loses_no_word(ranges):
    segment = build_decoded_segment("geel iyo ari ayaa ceelka ka cabbay")
    spans = [(start, start + duration) for start, duration in ranges]
    parts = cut_segment(segment, spans)
    complement = cut_segment(segment, list(subtract_spans((0, segment.end), spans)))

    assert not any(has_overlap(part, spans) for part in parts)
    ordered_parts = sorted(parts + complement, key=lambda part: part.start)
    assert " ".join(part.text for part in ordered_parts) == segment.text


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.integers(0, 20), min_size=2, max_size=2).map(sorted).map(tuple), min_size=1))
def test_the_span_index_omits_no_overlapping_span(spans):
    segment = Segment(*spans.pop(), "", "so")
    candidates = SpanIndex(spans).list_candidates(segment)

    assert all(span in candidates for span in spans if has_overlap(segment, [span]))


def test_an_untimed_segment_is_cut_by_estimated_times():
    [part] = cut_segment(Segment(0, 4, "aa bb cc dd", "so"), [(0, 2)])

    assert (part.start, part.text) == (2, "cc dd")
