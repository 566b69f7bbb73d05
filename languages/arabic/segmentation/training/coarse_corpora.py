"""Read corpora whose tags are coarser than Universal Dependencies: WikiNews and the ArPoT treebank."""

from pathlib import Path

from languages.arabic.segmentation.clitics import PRONOUNS
from languages.arabic.segmentation.tagger import TAGS
from languages.arabic.segmentation.training.annotations import Document, GoldTurn, GoldWord
from languages.arabic.segmentation.training.dialogue_corpus import CORPUS_DIRECTORY
from languages.arabic.segmentation.training.treebanks import read_trees
from languages.tables import read_word_rows

# Farasa's tags agree with Universal Dependencies reliably only on what is a verb.
_VERB_TAGS = ("VERB", "AUX")
_OTHER_TAGS = tuple(tag for tag in TAGS if tag not in _VERB_TAGS)
_PROCLITIC_TAGS = ("CONJ", "PREP", "FUT_PART")
_SENTENCES_PER_DOCUMENT = 10


def read_wikinews(path: Path) -> list[Document]:
    """Read Farasa's cut, and rejoin the article and the inflections that Universal Dependencies keeps."""
    sentences: list[list[GoldWord]] = [[]]
    for line in path.read_text(encoding="utf-8").splitlines()[1:]:
        cut, _, tags = line.partition("\t")
        if cut in (".", "#"):
            sentences.append([])
        elif tags not in ("", "PUNC") and "" not in cut.split("+"):
            sentences[-1].append(_convert_farasa_word(cut.split("+"), tags.split("+")))
    return _group_sentences(sentences)


def _convert_farasa_word(pieces: list[str], tags: list[str]) -> GoldWord:
    start = 0
    while (
        start < min(len(pieces), len(tags)) - 1 and tags[start] in _PROCLITIC_TAGS and len(pieces[start]) == 1
    ):
        start += 1
    stem_tag = next((tag for tag in tags[start:] if tag != "DET"), "")
    # Farasa also tags a verb's subject ending as a pronoun.
    is_subject = tags[-2:] == ["V", "PRON"] and pieces[-1] in ("نا", "ي") and pieces[-2][0] not in "يت"
    has_enclitic = (
        len(pieces) - start > 1 and tags[-1] == "PRON" and pieces[-1] in PRONOUNS and not is_subject
    )
    end = len(pieces) - has_enclitic
    stem = "".join(pieces[start:end])
    if start and pieces[start - 1 : start + 1] == ["ل", "ال"]:
        stem = stem[2:] if stem.startswith("الل") else stem[1:]
    if has_enclitic and stem.endswith("ة"):
        stem = stem[:-1] + "ت"
    stem_tags = _VERB_TAGS if stem_tag == "V" else _OTHER_TAGS
    morpheme_tags = (*[_OTHER_TAGS] * start, stem_tags, *[_OTHER_TAGS] * has_enclitic)
    return GoldWord((*pieces[:start], stem, *pieces[end:]), morpheme_tags, coarse_tag=stem_tag.lower())


def read_arpot(path: Path) -> list[Document]:
    """Read the cut and the stems' tags. A plus sign marks the side on which a clitic attaches."""
    sentences = []
    for _, nodes in read_trees(path):
        words: list[GoldWord] = []
        proclitics: tuple[str, ...] = ()
        for node in nodes:
            form = node.form.strip("+")
            if node.form.startswith("+") and not proclitics and words:
                words[-1] = words[-1]._replace(morphemes=(*words[-1].morphemes, form))
            elif node.form.endswith("+"):
                proclitics += (form,)
            else:
                tag = {"VRB": "v", "NOM": "nominal"}.get(node.tag[:3], node.tag.lower())
                words.append(GoldWord((*proclitics, form), coarse_tag=tag))
                proclitics = ()
        sentences.append([_restore_spelling(word) for word in words if all(word.morphemes)])
    return _group_sentences(sentences)


def read_common_stems() -> Document:
    rows = read_word_rows(str(CORPUS_DIRECTORY / "common_stems.txt"), "common_stems.txt")
    return [GoldTurn([GoldWord((stem,), coarse_tag=tag) for stem in stems]) for tag, *stems in rows]


def _restore_spelling(word: GoldWord) -> GoldWord:
    morphemes = list(word.morphemes)
    for index in range(len(morphemes) - 1):
        if morphemes[index] == "ل" and morphemes[index + 1].startswith("ال"):
            morphemes[index + 1] = morphemes[index + 1][1:]
        elif morphemes[index].endswith("ة"):
            morphemes[index] = morphemes[index][:-1] + "ت"
    return word._replace(morphemes=tuple(morphemes))


def _group_sentences(sentences: list[list[GoldWord]]) -> list[Document]:
    turns = [GoldTurn(words) for words in sentences if words]
    starts = range(0, len(turns), _SENTENCES_PER_DOCUMENT)
    return [turns[start : start + _SENTENCES_PER_DOCUMENT] for start in starts]
