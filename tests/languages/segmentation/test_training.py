import numpy as np
import pytest

from languages.arabic.segmentation.clitics import Analysis
from languages.arabic.segmentation.dialogue import UnitType
from languages.arabic.segmentation.options import METHODS
from languages.arabic.segmentation.terminals import build_terminal
from languages.arabic.segmentation.training.annotations import label_clauses
from languages.arabic.segmentation.training.coarse_corpora import read_wikinews
from languages.arabic.segmentation.training.dialogue_corpus import parse_turn, read_dialogues
from languages.arabic.segmentation.training.scoring import Tally, build_gold_units, format_document
from languages.arabic.segmentation.training.treebanks import Node, convert_tree
from languages.arabic.segmentation.units import Label

INSIDE, BEGIN, CONTINUE, BEGIN_EMBEDDED, INSIDE_EMBEDDED, RESUME = Label


def test_corpus_has_the_papers_split_and_many_complex_units():
    train, test = read_dialogues("train"), read_dialogues("test")
    assert (len(train), len(test)) == (140, 70)
    assert len({format_document(dialogue) for dialogue in train + test}) == 210
    unit_types = [unit.unit_type for dialogue in train + test for unit in build_gold_units(dialogue)]
    assert unit_types.count(UnitType.DISPERSED) / len(unit_types) > 0.2
    assert unit_types.count(UnitType.EMBEDDED) / len(unit_types) > 0.05


def test_markup_gives_morphemes_labels_and_disfluencies():
    words = parse_turn("U: ^{آه} غرفة [إن أمكن] ب+شرفة | شكرا", {"شرفة": ("NOUN",)}).words
    assert [word.label for word in words] == [
        CONTINUE,
        INSIDE,
        BEGIN_EMBEDDED,
        INSIDE_EMBEDDED,
        RESUME,
        BEGIN,
    ]
    assert [word.is_disfluent for word in words] == [True] + [False] * 5
    assert words[4][:2] == (("ب", "شرفة"), (("ADP",), ("NOUN",)))


def test_deep_nesting_is_flattened_to_one_level():
    assert label_clauses("abcbaad") == [BEGIN, *[BEGIN_EMBEDDED] * 3, RESUME, INSIDE, BEGIN]


def test_clauses_follow_the_tree_and_punctuation_is_dropped():
    nodes = [
        Node("الرجل", "", "NOUN", 4, "nsubj", False),
        Node("الذي", "", "PRON", 2, "nsubj", False),
        Node("وصل", "", "VERB", 0, "acl", True),
        Node("،", "", "PUNCT", 2, "punct", False),
        Node("يريد", "", "VERB", -1, "root", False),
        Node("أن", "", "ADP", 6, "mark", False),
        Node("ينام", "", "VERB", 4, "ccomp", False),
        Node("و", "", "CCONJ", 8, "cc", True),
        Node("يرفض", "", "VERB", 4, "conj", False),
    ]
    words = convert_tree(nodes).words
    assert [word.label for word in words] == [
        BEGIN,
        BEGIN_EMBEDDED,
        INSIDE_EMBEDDED,
        RESUME,
        INSIDE,
        INSIDE,
        BEGIN,
    ]
    assert words[-1].morphemes == ("و", "يرفض")


def test_farasa_cut_is_converted_to_universal_dependencies(tmp_path):
    path = tmp_path / "wikinews.tsv"
    rows = ["header", "ل+ال+غرف+ة\tPREP+DET+NOUN+NSUFF", "وصل+نا\tV+PRON", "و+حجز+ت+ها\tCONJ+V+PRON+PRON"]
    path.write_text("\n".join(rows), encoding="utf-8")
    ((turn,),) = read_wikinews(path)
    assert [word.morphemes for word in turn.words] == [("ل", "لغرفة"), ("وصلنا",), ("و", "حجزت", "ها")]


@pytest.mark.training
def test_maximum_likelihood_is_the_papers_ratio_of_counts():
    from languages.arabic.segmentation.grammars import NONTERMINALS
    from languages.arabic.segmentation.training.grammar_estimation import estimate_grammars

    verb = build_terminal("كتب", Analysis((), "كتب", ()), "VERB")
    noun = build_terminal("درس", Analysis((), "درس", ()), "NOUN")
    grammars = estimate_grammars(
        [[verb, noun]] * 100 + [[verb]] * 900, [[BEGIN, INSIDE]] * 100 + [[BEGIN]] * 900
    )
    rule = NONTERMINALS.index((BEGIN, "GVerb")), NONTERMINALS.index((INSIDE, "GNom"))
    assert np.exp(grammars["pcfg-ml"].transitions[rule]) == pytest.approx(100 / 1000, abs=1e-3)
    assert np.exp(grammars["pcfg-bf"].transitions[rule]) == pytest.approx(100 / 1000, abs=1e-2)
    assert grammars["cfg"].transitions[rule] == 0


@pytest.mark.training
def test_trained_segmenter_survives_saving_and_generalizes(tmp_path):
    from languages.arabic.segmentation.model_files import load_segmenter, save_segmenter
    from languages.arabic.segmentation.training.recipe import TrainingData, train_segmenter

    dialogues, supplement = read_dialogues("train"), read_dialogues("supplement")
    lines = [format_document(document) for document in supplement[:5]]
    save_segmenter(train_segmenter(TrainingData(dialogues[:50], dialogues[50:55], [], [], lines)), tmp_path)
    tally = Tally()
    for document in dialogues[55:75]:
        results = load_segmenter(tmp_path).compare_methods(format_document(document), METHODS)
        tally.add_dialogue(document, results[0])
    assert tally.get_agreement("morphemes").f1 > 0.9
    assert tally.get_agreement("links").f1 > 0.7
