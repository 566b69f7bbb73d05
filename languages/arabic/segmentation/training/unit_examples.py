"""Turn annotated documents and punctuated text into labeled terminals, as the unit decoders see them."""

from collections.abc import Sequence
from typing import NamedTuple

from languages.arabic.segmentation.analysis import Analyzer
from languages.arabic.segmentation.terminals import Pause, TerminalTurn
from languages.arabic.segmentation.tokenization import WrittenTurn
from languages.arabic.segmentation.training.annotations import Document, GoldTurn, label_clauses
from languages.arabic.segmentation.unit_crf import UnitCrf
from languages.arabic.segmentation.units import BOUNDARY_LABELS, Label


class Example(NamedTuple):
    """The turns of one document, and the labels of their terminals."""

    turns: list[TerminalTurn]
    labels: list[list[Label]]


def analyze_document(document: Document, analyzer: Analyzer) -> Example:
    written_turns = [
        WrittenTurn([word.text for word in turn.words], [0] * len(turn.words), turn.speaker)
        for turn in document
    ]
    _, turns = analyzer.analyze_turns(written_turns)
    return Example(turns, list(map(_project_labels, document, turns)))


def _project_labels(gold_turn: GoldTurn, turn: TerminalTurn) -> list[Label]:
    """Label the terminals, of which there are fewer than words where a word was marked as disfluent."""
    unit_ids = []
    unit_id = host_id = 0
    for index, word in enumerate(gold_turn.words):
        if word.label in BOUNDARY_LABELS:
            host_id = index if word.label == Label.BEGIN else host_id
            unit_id = host_id if word.label == Label.RESUME else index
        unit_ids.append(unit_id)
    labels = label_clauses([unit_ids[index] for index in turn.word_indexes])
    if labels and gold_turn.words[0].label == Label.CONTINUE and turn.antecedent_index is not None:
        labels[0] = Label.CONTINUE
    return labels


def label_punctuated_text(lines: Sequence[str], analyzer: Analyzer, crf: UnitCrf) -> Example:
    """Label sentences with `crf`, helped by their punctuation, which the next model will not see."""
    written_turns = [WrittenTurn(words, [0] * len(words)) for line in lines if (words := line.split())]
    turns = [turn._replace(antecedent_index=None) for turn in analyzer.analyze_turns(written_turns)[1]]
    labels = map(Label, crf.label_turns(turns))
    return Example(turns, [[next(labels) for _ in turn.terminals] for turn in turns])


def join_turns(example: Example, turn_count: int) -> Example:
    """Join every `turn_count` sentences into one turn, as they follow each other in running speech."""
    joined = Example([], [])
    for start in range(0, len(example.turns), turn_count):
        terminals = [
            terminal for turn in example.turns[start : start + turn_count] for terminal in turn.terminals
        ]
        antecedent_index = len(joined.turns) - 2 if len(joined.turns) > 1 else None
        indexes = list(range(len(terminals)))
        joined.turns.append(TerminalTurn(terminals, indexes, [Pause.NONE] * len(terminals), antecedent_index))
        labels = (label for labels in example.labels[start : start + turn_count] for label in labels)
        joined.labels.append([Label.BEGIN if label == Label.CONTINUE else label for label in labels])
    return joined
