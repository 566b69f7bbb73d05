"""Write a segmented dialogue as bracketed text or as CoNLL-U."""

from collections.abc import Iterator

from languages.arabic.segmentation.dialogue import Dialogue, Span, Turn, UnitType, Word


def index_spans(dialogue: Dialogue) -> list[list[tuple[Span, int]]]:
    """Return for each turn its spans in order, each with the index of its unit."""
    turn_spans: list[list[tuple[Span, int]]] = [[] for _ in dialogue.turns]
    for unit_index, unit in enumerate(dialogue.units):
        for span in unit.spans:
            turn_spans[span.turn_index].append((span, unit_index))
    return [sorted(spans) for spans in turn_spans]


def write_brackets(dialogue: Dialogue) -> str:
    """Write a line per turn, with units in nested brackets and disfluent words in braces.

    Each part of a dispersed unit is followed by the unit's number.
    """
    lines = []
    for turn, spans in zip(dialogue.turns, index_spans(dialogue), strict=True):
        pieces = [word.text for word in turn.words[: turn.label_length]]
        last_spans = {unit_index: span for span, unit_index in spans}
        opened_indexes = set()
        for span, unit_index in spans:
            words = turn.words[span.start_index : span.end_index]
            text = " ".join(f"{{{word.text}}}" if word.disfluency else word.text for word in words)
            if unit_index not in opened_indexes:
                opened_indexes.add(unit_index)
                text = f"[{text}"
            if span == last_spans[unit_index]:
                text += (
                    f"]{unit_index + 1}"
                    if dialogue.units[unit_index].unit_type == UnitType.DISPERSED
                    else "]"
                )
            pieces.append(text)
        lines.append(" ".join(pieces) + "\n")
    return "".join(lines)


def write_conllu(dialogue: Dialogue) -> str:
    """Write a sentence per turn that has spoken words, with units and disfluencies in the MISC column."""
    lines = []
    for number, (turn, spans) in enumerate(zip(dialogue.turns, index_spans(dialogue), strict=True), 1):
        if spans:
            lines.append(f"# sent_id = {number}")
            lines += [f"# speaker = {turn.speaker}"] if turn.speaker else []
            lines.append(f"# text = {' '.join(word.text for word in turn.words[turn.label_length :])}")
            lines += _list_rows(dialogue, turn, spans)
            lines.append("")
    return "".join(f"{line}\n" for line in lines)


def _list_rows(dialogue: Dialogue, turn: Turn, spans: list[tuple[Span, int]]) -> Iterator[str]:
    row_id = 1
    for span, unit_index in spans:
        unit_fields = [f"Unit={unit_index + 1}", f"UnitType={dialogue.units[unit_index].unit_type}"]
        for word in turn.words[span.start_index : span.end_index]:
            fields = [f"Disfluency={word.disfluency}"] * bool(word.disfluency) + unit_fields
            tokens = _group_tokens(word)
            for indexes in tokens:
                spacing = ["SpaceAfter=No"] * (indexes is not tokens[-1])
                if len(indexes) > 1:
                    form = "".join(word.morphemes[index].text for index in indexes)
                    yield _format_row(f"{row_id}-{row_id + len(indexes) - 1}", form, "_", spacing)
                    spacing = []
                for index in indexes:
                    morpheme = word.morphemes[index]
                    yield _format_row(str(row_id), morpheme.text, morpheme.upos, spacing + fields)
                    row_id += 1


def _group_tokens(word: Word) -> list[list[int]]:
    """Group a stem with its clitics into a multiword token. Punctuation is a token of its own."""
    tokens: list[list[int]] = []
    for index, morpheme in enumerate(word.morphemes):
        if index and (morpheme.role == "enclitic" or word.morphemes[index - 1].role == "proclitic"):
            tokens[-1].append(index)
        else:
            tokens.append([index])
    return tokens


def _format_row(row_id: str, form: str, upos: str, fields: list[str]) -> str:
    return "\t".join((row_id, form, "_", upos, *"_____", "|".join(fields) or "_"))
