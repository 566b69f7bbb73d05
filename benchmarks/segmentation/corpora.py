"""Read the corpora that are only measured on: PADT, the debates and the railway dialogues."""

import random
import re
from pathlib import Path

from lxml import etree

from languages.arabic.letters import normalize_letters, remove_diacritics
from languages.arabic.segmentation.clitics import PRONOUNS
from languages.arabic.segmentation.terminals import RELATIVE_PRONOUNS, SUBORDINATORS
from languages.arabic.segmentation.tokenization import compute_key
from languages.arabic.segmentation.training.annotations import Document, GoldTurn, GoldWord
from languages.arabic.segmentation.training.treebanks import Node, convert_tree, read_trees
from languages.arabic.segmentation.units import Label

_CLAUSE_OPENERS = RELATIVE_PRONOUNS | SUBORDINATORS | {"بعدما", "فيما"}
_INSIDE_LABELS = {Label.BEGIN: Label.INSIDE, Label.BEGIN_EMBEDDED: Label.INSIDE_EMBEDDED}
_CONFUSABLE_LETTERS = ("عحءه", "غخ", "قك", "سصث", "تط", "دض", "ذزظ", "من")


def read_padt(path: Path) -> dict[str, Document]:
    """Read the 2016 release, which is vocalized and does not say which tokens form a word."""
    documents: dict[str, Document] = {}
    for document_id, nodes in read_trees(path):
        nodes = [node._replace(form=remove_diacritics(node.form)) for node in nodes]
        for index in range(len(nodes) - 1):
            nodes[index : index + 2] = _join_clitic(nodes[index], nodes[index + 1])
        documents.setdefault(document_id, []).append(_include_clause_openers(convert_tree(nodes)))
    return documents


def _join_clitic(node: Node, following: Node) -> tuple[Node, Node]:
    is_proclitic = node.form in ("و", "ف", "ب", "ل", "ك", "س") and node.tag != "X"
    has_enclitic = following.tag == "PRON" and following.form in PRONOUNS
    if node.form == "ل" and following.form.startswith("ال"):
        following = following._replace(form=following.form[1:])
    if has_enclitic:
        node = node._replace(form=re.sub("ى$", "ي", re.sub("ة$", "ت", node.form)))
    return node._replace(is_joined_to_next=is_proclitic or has_enclitic), following


def _include_clause_openers(turn: GoldTurn) -> GoldTurn:
    """This release attaches a word such as الذي outside the clause that it opens. Move it inside."""
    words = turn.words
    for index in range(len(words) - 2, 0, -1):
        label, next_label = words[index].label, words[index + 1].label
        is_opener = compute_key(words[index].morphemes[-1]) in _CLAUSE_OPENERS
        if is_opener and label in _INSIDE_LABELS.values() and next_label in _INSIDE_LABELS:
            words[index] = words[index]._replace(label=next_label)
            words[index + 1] = words[index + 1]._replace(label=_INSIDE_LABELS[next_label])
    return turn


def read_debates(directory: Path) -> dict[str, Document]:
    """Read each speech as a turn, with a boundary wherever the transcriber put a punctuation mark."""
    documents = {}
    for path in sorted(directory.glob("*.txt")):
        speeches = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if "*" not in line]
        turns = [_build_turn(re.split(r"[.،,؟?!؛:]+(?!\d)", speech)) for speech in speeches]
        documents[path.name] = [turn for turn in turns if turn.words]
    return documents


def read_railway_dialogues(path: Path) -> list[Document]:
    """Read each dialogue as one turn, with a boundary wherever an utterance begins."""
    dialogues = etree.parse(path, etree.XMLParser(recover=True)).iter("dialogue")
    turns = (_build_turn([utterance.text or "" for utterance in dialogue]) for dialogue in dialogues)
    return [[turn] for turn in turns if turn.words]


def _build_turn(pieces: list[str]) -> GoldTurn:
    return GoldTurn(
        [
            GoldWord((word,), label=Label.INSIDE if index else Label.BEGIN)
            for piece in pieces
            for index, word in enumerate(re.findall(r"\w+", remove_diacritics(piece)))
        ]
    )


def join_sentences(document: Document) -> Document:
    return [GoldTurn([word for turn in document for word in turn.words])]


def add_recognition_errors(document: Document, error_rate: float, generator: random.Random) -> Document:
    """Drop the hamzas and the dots of ة, then misspell, delete or insert a share `error_rate` of words."""
    vocabulary = [word.text for turn in document for word in turn.words]
    turns = []
    for turn in document:
        words = []
        for word in turn.words:
            text = normalize_letters(word.text) or word.text
            # Substitutions outnumber deletions and insertions, as in a recognizer's output.
            error = generator.choices("sdi", (6, 2, 2))[0] if generator.random() < error_rate else ""
            if error == "d" and word.label in (Label.INSIDE, Label.INSIDE_EMBEDDED):
                continue
            words.append(
                GoldWord(
                    (_misspell_word(text, generator) if error in ("s", "d") else text,), label=word.label
                )
            )
            if error == "i":
                words.append(GoldWord((generator.choice(vocabulary),)))
        turns.append(GoldTurn(words, turn.speaker))
    return turns


def _misspell_word(word: str, generator: random.Random) -> str:
    index = generator.randrange(len(word))
    group = next((group for group in _CONFUSABLE_LETTERS if word[index] in group), "ابتلمنهوير")
    return word[:index] + generator.choice(group.replace(word[index], "")) + word[index + 1 :]
