import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from languages import LanguageError, registry
from languages.arabic.segmentation.dialogue import Span, Unit, UnitType
from languages.arabic.segmentation.features import LinearModel
from languages.arabic.segmentation.json_output import write_json
from languages.arabic.segmentation.model_files import SHIPPED_MODEL_DIRECTORY, load_segmenter
from languages.arabic.segmentation.options import METHODS
from languages.arabic.segmentation.segmenter import InputTooLargeError
from languages.arabic.segmentation.text_output import write_brackets, write_conllu
from languages.arabic.segmentation.training.dialogue_corpus import read_dialogues
from languages.arabic.segmentation.training.scoring import Tally, format_document
from languages.arabic.segmentation.viterbi import decode_sequences

PIECES = [
    *[
        "أريد",
        "غرفة",
        "التي",
        "و",
        "وسنصل",
        "للبحر",
        "بل",
        "آه",
        "لك",
        "ﻻ",
        "ﻟﻺ",
        "مئة",
        "ألف",
        "WiFi",
        "12",
        "A:",
    ],
    *[" "] * 12,
    *"\n\n\r\t.،؟()ـًَّ\u200f\ufeff\0😀ﷺﹰ",
]


def segment_text(text, method="crf"):
    return load_segmenter().segment_text(text, method)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=40).map("".join),
    st.sampled_from(METHODS),
)
def test_output_accounts_for_every_word_and_character(text, method):
    dialogue = segment_text(text, method)
    output = json.loads(write_json(dialogue))
    words = [word for turn in output["turns"] for word in turn["words"]]
    assert [word["text"] for word in words] == text.split()
    for word in words:
        assert text[word["start"] : word["end"]] == word["text"]
        assert "".join(morpheme["text"] for morpheme in word["morphemes"]) == word["text"]
        assert "".join(part["text"] for part in word["parts"]) == word["text"]
    spans = sorted(span for unit in dialogue.units for span in unit.spans)
    assert [(turn_index, index) for turn_index, start, end in spans for index in range(start, end)] == [
        (turn_index, index)
        for turn_index, turn in enumerate(dialogue.turns)
        for index in range(turn.label_length, len(turn.words))
    ]
    assert all(line.count("\t") == 9 for line in write_conllu(dialogue).split("\n") if line[:1].isdigit())


def test_relative_clause_is_embedded_between_the_spans_of_its_host():
    assert segment_text("الغرفة التي حجزتها أمس تطل على البحر").units == [
        Unit(UnitType.SIMPLE, (Span(0, 0, 1), Span(0, 4, 7))),
        Unit(UnitType.EMBEDDED, (Span(0, 1, 4),), host_index=0),
    ]


def test_conjunction_splits_clauses_but_not_nouns():
    expected = "[زرت تونس وسوسة] [ورجعت إلى بيتي]\n"
    assert write_brackets(segment_text("زرت تونس وسوسة ورجعت إلى بيتي")) == expected
    assert write_brackets(segment_text("زرت تونس و سوسة و رجعت إلى بيتي")) == expected.replace(
        " و", " و "
    ).replace("[و", "[و ")


def test_diacritics_change_no_tag_and_no_unit():
    plain, vocalized = map(segment_text, ["وصلت إلى الفندق ووجدت غرفتي", "وَصَلْتُ إِلَى الفُنْدُقِ وَوَجَدْتُ غُرْفَتِي"])
    assert vocalized.units == plain.units
    assert [morpheme.text for morpheme in vocalized.turns[0].words[3].morphemes] == ["وَ", "وَجَدْتُ"]
    for plain_word, word in zip(plain.turns[0].words, vocalized.turns[0].words, strict=True):
        assert [item.upos for item in word.morphemes] == [item.upos for item in plain_word.morphemes]


def test_full_stop_ends_a_unit():
    assert write_brackets(segment_text("غرفة واحدة. سرير كبير")) == "[غرفة واحدة.] [سرير كبير]\n"


def test_empty_turns_keep_their_index_and_do_not_break_a_link():
    dialogue = segment_text("أريد غرفة\n\nلكم ليلة\n \nلثلاث ليال")
    assert dialogue.units[0].spans == (Span(0, 0, 2), Span(4, 0, 2))


def test_unit_continues_its_own_speakers_turn():
    dialogue = segment_text("A: أريد غرفة\nB: حسنا\nB: لكم ليلة\nA: لثلاث ليال")
    assert dialogue.units[0].spans == (Span(0, 1, 3), Span(3, 1, 3))


def test_conllu_has_multiword_tokens_and_units():
    assert write_conllu(segment_text("A: آه بالبحر.\n\n")).splitlines() == [
        "# sent_id = 1",
        "# speaker = A",
        "# text = آه بالبحر.",
        "1\tآه\t_\tINTJ\t_\t_\t_\t_\t_\tDisfluency=hesitation|Unit=1|UnitType=simple",
        "2-3\tبالبحر\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No",
        "2\tب\t_\tADP\t_\t_\t_\t_\t_\tUnit=1|UnitType=simple",
        "3\tالبحر\t_\tNOUN\t_\t_\t_\t_\t_\tUnit=1|UnitType=simple",
        "4\t.\t_\tPUNCT\t_\t_\t_\t_\t_\tUnit=1|UnitType=simple",
        "",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("نعم " * 100_001, "more than 100,000 words"),
        ("\n" * 200_001, "more than 200,000 lines"),
        ("ب" * 501, "more than 500 characters"),
        (" " * 3_000_001, "more than 3,000,000 characters"),
    ],
    ids=["words", "lines", "word length", "characters"],
)
def test_oversized_input_is_refused(text, message):
    with pytest.raises(InputTooLargeError, match=message):
        segment_text(text)


def test_unknown_method_is_refused():
    with pytest.raises(LanguageError, match="method must be one of crf, cfg"):
        segment_text("نعم", "hmm")


def test_default_method_beats_the_three_grammars_on_the_test_dialogues():
    tallies = {method: Tally() for method in METHODS}
    for document in read_dialogues("test"):
        for dialogue in load_segmenter().compare_methods(format_document(document), METHODS):
            tallies[dialogue.method].add_dialogue(document, dialogue)
    for measure in ("boundaries", "dispersed", "embedded"):
        assert max(METHODS, key=lambda method: tallies[method].get_agreement(measure).f1) == "crf"


def test_viterbi_finds_the_best_path_of_each_sequence():
    generator = np.random.default_rng(0)
    scores, transitions = generator.normal(size=(7, 3)), generator.normal(size=(4, 4))

    def find_best_path(rows):
        return max(
            np.ndindex(*[3] * len(rows)),
            key=lambda path: rows[range(len(rows)), path].sum() + transitions[(3, *path), (*path, 3)].sum(),
        )

    expected = [*find_best_path(scores[:2]), *find_best_path(scores[2:])]
    assert decode_sequences(scores, transitions, [2, 0, 5]) == expected


def test_models_total_under_ten_megabytes():
    assert sum(path.stat().st_size for path in SHIPPED_MODEL_DIRECTORY.iterdir()) < 10**7


def test_segmentation_is_not_part_of_the_analysis_version(monkeypatch):
    hashed_paths = []
    monkeypatch.setattr(registry.Path, "read_bytes", lambda path: hashed_paths.append(path) or b"")
    registry._hash_installation.__wrapped__()
    assert hashed_paths
    assert not any(path.is_relative_to(SHIPPED_MODEL_DIRECTORY.parent) for path in hashed_paths)


def test_linear_model_scores_known_features_and_ignores_others():
    keys = np.array([0, 5, 6, 70_000, 2**31], np.uint32)
    model = LinearModel(keys, np.array([[1], [2], [4], [8], [16], [0]], np.float32), np.zeros((0, 0)))
    rows = np.array([[0, 6, 7], [5, 70_000, 2**31], [1, 2**31 + 1, 2**32 - 1]], np.uint32)
    assert model.score_rows(rows).tolist() == [[5], [26], [0]]
