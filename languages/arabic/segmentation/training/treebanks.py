"""Read Universal Dependencies treebanks without their punctuation, and derive clauses from their trees."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from languages.arabic.segmentation.tokenization import compute_key
from languages.arabic.segmentation.training.annotations import Document, GoldTurn, GoldWord, label_clauses

_CLAUSAL_RELATIONS = ("advcl", "acl", "ccomp", "parataxis", "conj")
_CONNECTIVE_TAGS = ("ADP", "PART", "CCONJ", "SCONJ", "CONJ")
_PREDICATE_DEPENDENTS = ("nsubj", "nsubjpass", "csubj", "cop")


class Node(NamedTuple):
    form: str
    lemma: str
    tag: str
    head_index: int  # -1 for the root.
    relation: str  # Without its subtype.
    is_joined_to_next: bool


def read_trees(path: Path) -> Iterator[tuple[str, list[Node]]]:
    """Yield the document identifier and the nodes of each sentence of a CoNLL-U file."""
    for index, block in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
        rows = [line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line)]
        document = re.search(r"^# (?:newdoc id =|orig_file_sentence) ([^#\n]+)", block, re.MULTILINE)
        nodes = [
            Node(row[1], row[2], row[3], int(row[6]) - 1, row[7].partition(":")[0], "SpaceAfter=No" in row[9])
            for row in rows
        ]
        yield document[1] if document else str(index), nodes


def read_treebank(path: Path) -> dict[str, Document]:
    documents = defaultdict(list)
    for document_id, nodes in read_trees(path):
        documents[document_id].append(convert_tree(nodes))
    return documents


def select_split(documents: dict[str, Document], *splits: str) -> list[Document]:
    """Return the documents of `splits`. A checksum assigns a fifth to "test" and a fifth to "development"."""
    names = ("test", "development", "train", "train", "train")
    return [turns for name, turns in documents.items() if names[crc32(name.encode()) % 5] in splits]


def convert_tree(nodes: list[Node]) -> GoldTurn:
    groups: list[list[int]] = []
    is_joined = False
    for index, node in enumerate(nodes):
        is_spoken = node.tag not in ("PUNCT", "SYM") and any(map(str.isalnum, compute_key(node.form)))
        if is_spoken and is_joined:
            groups[-1].append(index)
        elif is_spoken:
            groups.append([index])
        is_joined = is_spoken and node.is_joined_to_next
    clause_heads = find_clause_heads(nodes)
    stem_indexes = [max(reversed(group), key=lambda index: len(nodes[index].form)) for group in groups]
    clause_ids = [clause_heads[index] for index in stem_indexes]
    # A lone connective, as in لكن عندما, is not a part of a clause by itself: it joins the next word.
    for position, index in enumerate(stem_indexes[:-1]):
        is_first = position == 0 or clause_ids[position - 1] != clause_ids[position]
        if is_first and nodes[index].tag in _CONNECTIVE_TAGS:
            clause_ids[position] = clause_ids[position + 1]
    labels = label_clauses(clause_ids)
    words = [
        GoldWord(
            tuple(nodes[index].form.replace(" ", "") for index in group),
            tuple((nodes[index].tag,) for index in group),
            label,
            lemmas=tuple(nodes[index].lemma for index in group),
        )
        for group, label in zip(groups, labels, strict=True)
    ]
    return GoldTurn(words)


def find_clause_heads(nodes: list[Node]) -> list[int]:
    """Return for each node the index of the head of the smallest clause that contains it.

    A clause is the root, or a predicate (a verb, or a word with a subject or copula) in an adverbial,
    relative, complement, paratactic or coordinate relation. A verb directly after أن stays with its
    governor, as in أريد أن أحجز.
    """
    has_subject = {node.head_index for node in nodes if node.relation in _PREDICATE_DEPENDENTS}

    def is_clause_head(index: int) -> bool:
        node = nodes[index]
        is_verb = node.tag in ("VERB", "AUX")
        is_infinitive = is_verb and index > 0 and compute_key(nodes[index - 1].form) == "ان"
        if node.relation == "ccomp" and is_infinitive:
            return False
        return node.head_index < 0 or (
            node.relation in _CLAUSAL_RELATIONS and (is_verb or index in has_subject)
        )

    heads = []
    for index in range(len(nodes)):
        head_index = index
        while not is_clause_head(head_index):
            head_index = nodes[head_index].head_index
        heads.append(head_index)
    # A free relative, as in ما يسمى, heads its own relative clause in the tree.
    for index, node in enumerate(nodes):
        if node.relation == "acl" and heads[index] == index and nodes[node.head_index].form in ("ما", "من"):
            heads[node.head_index] = index
    return heads
