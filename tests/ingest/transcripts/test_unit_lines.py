from dataclasses import replace

from ingest.transcripts.unit_lines import MAX_LINE_WORD_COUNT, cut_lines_at_units
from tests.ingest.factories import build_segment

FIRST_CLAUSE, SECOND_CLAUSE = "وصل الوزير إلى المدينة صباح اليوم", "وزار المستشفى الجديد في وسط العاصمة"


def build_windows(*texts, gap=0.0, speakers=(None, None), language="ar"):
    first = build_segment(texts[0], 0, language, speakers[0])
    return [first, build_segment(texts[1], first.end + gap, language, speakers[1])]


def list_texts(segments, is_machine_output=True):
    return [line.text for line in cut_lines_at_units(segments, is_machine_output=is_machine_output)]


def test_recognizer_windows_are_recut_at_units_with_their_word_times():
    words = f"{FIRST_CLAUSE} {SECOND_CLAUSE}".split()
    windows = build_windows(" ".join(words[:8]), " ".join(words[8:]))
    lines = cut_lines_at_units(windows, is_machine_output=True)
    assert [(line.start, line.end, line.text) for line in lines] == [
        (0, 3, FIRST_CLAUSE),
        (3, 6, SECOND_CLAUSE),
    ]
    assert lines[0].words + lines[1].words == windows[0].words + windows[1].words


def test_no_line_crosses_a_change_of_speaker_or_a_silence():
    texts = ["وصل الوزير إلى", "المدينة صباح اليوم"]
    assert list_texts(build_windows(*texts)) == [FIRST_CLAUSE]
    assert list_texts(build_windows(*texts, speakers="AB")) == texts
    assert list_texts(build_windows(*texts, gap=2)) == texts


def test_supplied_verse_lines_stay_as_they_are():
    verses = build_windows("قفا نبك من ذكرى حبيب ومنزل", "ألا ليت الشباب يعود يوما فأخبره بما فعل المشيب")
    assert cut_lines_at_units(verses, is_machine_output=False) == verses


def test_long_supplied_paragraph_is_cut_and_keeps_its_speaker_and_punctuation():
    sentences = [f"{FIRST_CLAUSE}،", f"{SECOND_CLAUSE}.", "ثم عاد إلى مكتبه في المساء."]
    lines = cut_lines_at_units([build_segment(" ".join(sentences), 0, "ar", "A")], is_machine_output=False)
    assert [(line.speaker, line.text) for line in lines] == [("A", sentence) for sentence in sentences]


def test_unit_longer_than_a_line_is_divided():
    text = " ".join(map(str, range(50)))
    texts = list_texts([build_segment(text, 0, "ar")])
    assert " ".join(texts) == text
    assert max(len(line.split()) for line in texts) <= MAX_LINE_WORD_COUNT


def test_other_languages_and_untimed_text_are_unchanged():
    segments = build_windows("abaar ayaa", "ka jirta", language="so")
    segments.append(replace(build_segment(f"{FIRST_CLAUSE} {SECOND_CLAUSE}", 5, "ar"), words=()))
    assert cut_lines_at_units(segments, is_machine_output=True) == segments
