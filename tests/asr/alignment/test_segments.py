import random

import numpy as np
import pytest

from asr.alignment import phrase_search
from asr.alignment.scores import FrameScores
from asr.alignment.segments import align_cue, align_lines, is_aligned
from asr.alignment.spelling import Speller
from asr.training.somali_labels import SOMALI_ALPHABET
from asr.transcript import Segment
from ingest.formats.document import build_segment
from languages import get_language
from tests.asr.decoder.posteriors import spell_log_probs

SPELLER = Speller(get_language("so"), SOMALI_ALPHABET, True)
RAIN = "roob ayaa ka da'ay magaalada"
MOON = "bisha ramadaan ayaa la arkay"
HERD = "geel iyo ari ceelka cabbay"
FISH = "kalluun fara badan xeebta joogo"


def build_scores(texts_by_time, noise=0.0):
    windows = [
        (round(50 * time), spell_log_probs(text, noise=noise, seed=time))
        for time, text in texts_by_time.items()
    ]
    return FrameScores(windows, SOMALI_ALPHABET.label_count)


def align_texts(scores, *texts):
    return align_lines(scores, [Segment(0, 0, text, "") for text in texts], SPELLER)


def list_starts(segments):
    return [round(segment.start) if is_aligned(segment.words[0]) else None for segment in segments]


def test_words_keep_their_spelling_and_start_at_their_first_letter():
    (segment,) = align_texts(build_scores({2: "roob ayaa da'ay"}), "Roob ayaa – da'ay! [qosol]")

    assert [word.text for word in segment.words] == ["Roob", "ayaa", "–", "da'ay!", "[qosol]"]
    # A letter or a space takes 60 ms, and a doubled letter is one label.
    assert [segment.words[index].start for index in (0, 1, 3)] == pytest.approx([2, 2.24, 2.48], abs=0.02)
    assert all(map(is_aligned, segment.words))


def test_a_numeral_spans_its_spoken_words():
    scores = build_scores({0: "sanadkii kun iyo sagaal boqol ayuu dhashay"})

    numeral = align_texts(scores, "Sanadkii 1900 ayuu dhashay")[0].words[1]

    assert numeral.end - numeral.start > 0.9
    assert numeral.confidence > 0.5


def test_absent_text_is_marked_and_speech_without_text_is_skipped():
    segments = align_texts(
        build_scores({0: HERD, 10: RAIN, 20: HERD, 600: MOON, 610: HERD}), RAIN, FISH, MOON
    )

    assert list_starts(segments) == [10, None, 600]
    assert segments[1].start == segments[1].end == segments[0].end < 13


def test_each_repetition_of_a_refrain_gets_its_own_time():
    texts = [RAIN, MOON] * 30

    segments = align_texts(build_scores({3 * index: text for index, text in enumerate(texts)}), *texts)

    assert list_starts(segments) == list(range(0, 180, 3))


@pytest.mark.parametrize("seed", range(3))
def test_a_long_noisy_recording_aligns_despite_omissions_on_both_sides(seed):
    generator = random.Random(seed)
    syllables = [consonant + vowel for consonant in "btjxdrsgfqklmnwy" for vowel in "aeiou"]
    texts = [" ".join("".join(generator.choices(syllables, k=3)) for _ in range(5)) for _ in range(200)]
    spoken = {4 * index: text for index, text in enumerate(texts) if index % 7 and not 50 < index < 90}
    written = [index for index in range(200) if index % 5 and index < 170]

    segments = align_texts(build_scores(spoken, noise=2.0), *(texts[index] for index in written))

    assert list_starts(segments) == [4 * index if 4 * index in spoken else None for index in written]


def test_nothing_is_found_in_noise_that_makes_every_letter_plausible():
    log_probs = spell_log_probs(HERD * 20, margin=0.0, noise=0.5)
    scores = FrameScores([(0, log_probs)], SOMALI_ALPHABET.label_count)

    assert list_starts(align_texts(scores, RAIN, MOON, FISH)) == [None, None, None]


def test_a_range_past_the_search_size_limit_is_narrowed_by_a_sample(monkeypatch):
    monkeypatch.setattr(phrase_search, "MAX_SEARCH_SIZE", 4000)
    texts = [RAIN, MOON, HERD, FISH]
    scores = build_scores({10 * index: text for index, text in enumerate(texts)})

    assert list_starts(align_texts(scores, *texts)) == [0, 10, 20, 30]


def test_nothing_is_found_in_silence():
    assert list_starts(align_texts(build_scores({}), RAIN, "...")) == [None, None]


def test_a_cue_is_searched_only_near_its_span():
    scores = build_scores({0: RAIN, 10: RAIN, 20: MOON})

    found = align_cue(scores, build_segment(10.5, 15, RAIN, "Cali", ""), SPELLER)
    absent = align_cue(scores, build_segment(0, 4, MOON, None, ""), SPELLER)
    beyond_the_end = align_cue(scores, build_segment(90, 94, MOON, None, ""), SPELLER)

    assert (round(found.start), round(found.end), found.speaker) == (10, 12, "Cali")
    assert (absent.start, absent.end) == (0, 4)
    assert not any(map(is_aligned, absent.words + beyond_the_end.words))


@pytest.mark.parametrize(
    ("language_code", "word", "expected_spelling"),
    [("fr", "chapeau", "shabo"), ("aa", "qafar", "cafar"), ("mdw", "sωndώ", "sondo")],
)
def test_other_languages_are_spelled_by_sound(language_code, word, expected_spelling):
    (labels,) = Speller(get_language(language_code), SOMALI_ALPHABET, False).spell_words(word)

    assert np.array_equal(labels, SOMALI_ALPHABET.encode_word(expected_spelling))
