"""Train every model of the segmenter from the public corpora that the model card lists."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from languages.arabic.segmentation.analysis import Analyzer
from languages.arabic.segmentation.features import LinearModel
from languages.arabic.segmentation.segmenter import Segmenter
from languages.arabic.segmentation.splitter import Splitter
from languages.arabic.segmentation.tagger import Tagger
from languages.arabic.segmentation.tokenization import TokenKind, tokenize_word
from languages.arabic.segmentation.training.annotations import Document
from languages.arabic.segmentation.training.coarse_corpora import read_arpot, read_common_stems, read_wikinews
from languages.arabic.segmentation.training.dialogue_corpus import read_dialogues
from languages.arabic.segmentation.training.grammar_estimation import estimate_grammars
from languages.arabic.segmentation.training.optimization import Schedule, Sequences, average_models, fit_crf
from languages.arabic.segmentation.training.treebanks import read_treebank, select_split
from languages.arabic.segmentation.training.unit_examples import (
    Example,
    analyze_document,
    join_turns,
    label_punctuated_text,
)
from languages.arabic.segmentation.training.word_models import (
    Fold,
    build_lexicon,
    convert_document,
    train_splitter,
    train_tagger,
)
from languages.arabic.segmentation.unit_crf import UnitCrf, compute_features, list_possible_states
from languages.arabic.segmentation.unit_states import PROJECTION, STATE_LABELS, build_state_mask

UNIT_SCHEDULE = Schedule(epoch_count=8, learning_rate=0.06, dropout=0.3, min_weight=0.02)
_FOLD_COUNT = 5
_JOINED_SENTENCE_COUNT = 4
_SELF_LABELED_LINE_COUNT = 2000
_SELF_LABELED_WEIGHT = 0.3


@dataclass(frozen=True)
class TrainingData:
    dialogues: list[Document]
    treebank_documents: list[Document]
    # These have morphemes and coarse tags, but no units.
    coarse_documents: list[Document]
    # These have units, but no morphemes.
    supplement: list[Document]
    punctuated_lines: list[str]


def read_training_data(directory: Path) -> TrainingData:
    """Read everything but the test splits. `directory` has the public files that the model card names."""
    pud_documents = select_split(read_treebank(directory / "pud.conllu"), "train", "development")
    return TrainingData(
        read_dialogues("train"),
        [*pud_documents, *read_treebank(directory / "madar.conllu").values()],
        [
            *read_wikinews(directory / "wikinews-segmented.tsv"),
            *read_arpot(directory / "arpot-train.conllu"),
            *read_arpot(directory / "arpot-dev.conllu"),
        ],
        read_dialogues("supplement"),
        [
            line
            for name in ("ntrex.txt", "tico19.txt")
            for line in (directory / name).read_text(encoding="utf-8").splitlines()
        ],
    )


def train_segmenter(data: TrainingData) -> Segmenter:
    tokens = (
        token for line in data.punctuated_lines for word in line.split() for token in tokenize_word(word)
    )
    word_counts = Counter(token.key for token in tokens if token.kind == TokenKind.ARABIC)
    documents = list(
        map(convert_document, [*data.dialogues, *data.treebank_documents, *data.coarse_documents])
    )
    common_stems = convert_document(read_common_stems())
    groups = [
        [sentence for item in documents[index::_FOLD_COUNT] for sentence in item]
        for index in range(_FOLD_COUNT)
    ]
    lexicon = build_lexicon([common_stems, *groups], word_counts)
    folds = [
        Fold(group, build_lexicon([common_stems, *groups[:index], *groups[index + 1 :]], word_counts))
        for index, group in enumerate(groups)
    ]
    splitter_model, tagger_model = train_splitter(folds), train_tagger(folds)
    analyzer = Analyzer(lexicon, Splitter(lexicon, splitter_model), Tagger(lexicon, tagger_model))

    examples = _analyze_held_out([*data.dialogues, *data.treebank_documents], folds, splitter_model)
    dialogue_examples, sentence_examples = examples[: len(data.dialogues)], examples[len(data.dialogues) :]
    supplement_examples = [analyze_document(document, analyzer) for document in data.supplement]
    dialogue_examples += supplement_examples
    examples += supplement_examples
    turns = [turn.terminals for example in examples for turn in example.turns]
    grammars = estimate_grammars(turns, [labels for example in examples for labels in example.labels])
    unit_model = train_unit_model(dialogue_examples, sentence_examples, data.punctuated_lines, analyzer)
    return Segmenter(lexicon, splitter_model, tagger_model, unit_model, grammars)


def _analyze_held_out(
    documents: Sequence[Document], folds: list[Fold], splitter_model: LinearModel
) -> list[Example]:
    """Tag each document with a model that has not seen it, so that its tagging errors are realistic."""
    analyzers = []
    for index, (_, lexicon) in enumerate(folds):
        tagger = Tagger(lexicon, train_tagger(folds[:index] + folds[index + 1 :]))
        analyzers.append(Analyzer(lexicon, Splitter(lexicon, splitter_model), tagger))
    return [
        analyze_document(document, analyzers[index % len(folds)]) for index, document in enumerate(documents)
    ]


def train_unit_model(
    dialogues: list[Example], documents: list[Example], punctuated_lines: list[str], analyzer: Analyzer
) -> LinearModel:
    """Average a model of the annotated examples with one that also learns its labels for `punctuated_lines`.

    The first finds more embedded units, and the second more boundaries in running text.
    """
    sentences = Example(
        [turn for document in documents for turn in document.turns],
        [labels for document in documents for labels in document.labels],
    )
    examples = [(dialogue, 1.0) for dialogue in dialogues]
    examples += [(join_turns(sentences, count), 0.5) for count in (1, _JOINED_SENTENCE_COUNT)]
    model = _fit_examples(examples)
    self_labeled = label_punctuated_text(
        punctuated_lines[:_SELF_LABELED_LINE_COUNT], analyzer, UnitCrf(model)
    )
    examples.append((join_turns(self_labeled, _JOINED_SENTENCE_COUNT), _SELF_LABELED_WEIGHT))
    return average_models([model, _fit_examples(examples)])


def _fit_examples(weighted_examples: Sequence[tuple[Example, float]]) -> LinearModel:
    turns = [(labels, weight) for example, weight in weighted_examples for labels in example.labels]
    sequences = Sequences(
        np.array([len(labels) for labels, _ in turns]),
        np.array([weight for _, weight in turns]),
        np.vstack([list_possible_states(example.turns) for example, _ in weighted_examples]),
        np.array([label for labels, _ in turns for label in labels])[:, None] == STATE_LABELS,
    )
    features = np.vstack([compute_features(example.turns) for example, _ in weighted_examples])
    return fit_crf(features, sequences, PROJECTION, build_state_mask(), UNIT_SCHEDULE)
