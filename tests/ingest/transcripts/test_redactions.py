import pytest

from asr.posteriors import get_frame_indexes
from asr.transcript import Segment
from ingest.errors import CurationError
from ingest.formats.word_times import estimate_word_times
from ingest.models import Chapter, Tier
from ingest.review.judgments import judge_hit, load_judgments
from ingest.transcripts.chapters import list_public_chapters, replace_chapters
from ingest.transcripts.corrections import SegmentEdit, save_correction
from ingest.transcripts.passages import (
    append_passages,
    load_complete_transcript,
    load_transcript,
    replace_passages,
)
from ingest.transcripts.redactions import add_redaction, remove_redaction
from tests.ingest.decoded import build_decoded_segment, correct_passage, list_passages, list_texts
from tests.ingest.factories import build_segment, create_recording

pytestmark = pytest.mark.django_db

SEGMENT = build_decoded_segment("roob faadumo ayaa", 10)
SECRET_WORD = SEGMENT.words[1]


def test_a_partly_overlapped_word_leaves_no_text_letter_root_or_frame():
    recording = create_recording(SEGMENT)
    add_redaction(recording, SECRET_WORD.start + 0.1, SECRET_WORD.start + 0.2)

    [public] = load_transcript(recording, include_hypotheses=True)
    assert public.text.split() == [word.text for word in public.words] == ["roob", "ayaa"]
    assert public.letters.split() == [root.text for root in public.roots[:1]] + ["aya"] == ["rob", "aya"]
    assert not any(SECRET_WORD.start <= root.start < SECRET_WORD.end for root in public.roots)
    times = public.start + get_frame_indexes(public.posteriors) * public.posteriors.frame_duration
    assert not any(SECRET_WORD.start <= time < SECRET_WORD.end for time in times)
    assert load_complete_transcript(recording, include_hypotheses=True) == [SEGMENT]


def test_text_returns_when_its_last_redaction_is_removed():
    recording = create_recording(SEGMENT)
    first, second = (add_redaction(recording, SECRET_WORD.start, SECRET_WORD.end) for _ in range(2))
    remove_redaction(first)
    assert list_texts(recording) == ["roob ayaa"]

    remove_redaction(second)
    assert load_transcript(recording, include_hypotheses=True) == [SEGMENT]
    assert list_passages(recording)[0].complete_segment is None


def test_later_output_and_corrections_are_redacted_too():
    recording = create_recording(duration=20)
    add_redaction(recording, SECRET_WORD.start, SECRET_WORD.end)
    replace_passages(recording, [SEGMENT])
    assert list_texts(recording) == ["roob ayaa"]

    correct_passage(list_passages(recording)[0], "Roob Faduma ayaa")
    assert list_texts(recording) == ["Roob ayaa"]


@pytest.mark.parametrize(
    ("segment", "tier"),
    [
        (Segment(0, 9, "kow laba saddex", "so", speaker="Cali"), Tier.SPEECH),
        (Segment(0, 9, "kow laba saddex", "so", estimate_word_times("kow laba saddex", 0, 9)), Tier.SPEECH),
        (build_segment("un deux trois", language="fr"), Tier.TRANSLATION),
    ],
)
def test_text_without_true_word_times_is_withheld_whole(segment, tier):
    recording = create_recording(duration=20)
    append_passages(recording, [segment], tier)
    add_redaction(recording, 0, 0.1)

    assert load_transcript(recording, tier) == []
    assert list(recording.passages.values_list("text", "speaker", "words")) == [("", "", b"")]


def test_a_cue_with_estimated_times_stays_withheld_after_an_edit():
    text = "kow laba saddex"
    recording = create_recording(Segment(0, 9, text, "so", estimate_word_times(text, 0, 9)))
    add_redaction(recording, 0, 0.1)
    correct_passage(list_passages(recording)[0], "kow labaad iyo saddex")

    assert load_transcript(recording) == []


def test_retyped_words_with_estimated_times_stay_withheld_around_a_redaction():
    recording = create_recording("kow fadumo laba saddex afar")
    add_redaction(recording, 0.5, 1)
    correct_passage(list_passages(recording)[0], "kow marwada sharafta leh Faadumo afar")

    assert list_texts(recording) == ["kow afar"]


def test_retiming_cannot_move_a_word_out_of_its_redaction():
    recording = create_recording("kow laba faadumo")
    add_redaction(recording, 1.1, 1.5)

    with pytest.raises(CurationError, match="faadumo"):
        save_correction(
            recording, [list_passages(recording)[0].pk], [SegmentEdit(0, 1, "kow laba faadumo")], None
        )


def test_a_chapter_that_contains_a_redaction_is_not_public():
    recording = create_recording(duration=60)
    chapters = [Chapter(start=30, title="Sir"), Chapter(start=0, title="Hordhac", keywords=["roob"])]
    replace_chapters(recording, chapters)
    add_redaction(recording, 40, 41)

    assert [(chapter.title, chapter.end) for chapter in list_public_chapters(recording)] == [("Hordhac", 30)]
    assert [segment.text for segment in load_transcript(recording, Tier.CHAPTER)] == ["Hordhac · roob"]


def test_a_confirmed_hit_in_a_redaction_is_not_loaded():
    recording = create_recording(SEGMENT)
    judge_hit(recording, "Faadumo", SECRET_WORD.start, SECRET_WORD.end, is_correct=True)
    assert len(load_judgments(["faadumo"])) == 1

    add_redaction(recording, SECRET_WORD.start, SECRET_WORD.end)
    assert load_judgments(["faadumo"]) == []
