"""Build the lexicon, and train the splitter and the tagger."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from languages.arabic.letters import remove_diacritics
from languages.arabic.segmentation.clitics import Analysis, build_analysis
from languages.arabic.segmentation.features import LinearModel
from languages.arabic.segmentation.lexicon import Lexicon
from languages.arabic.segmentation.splitter import Splitter
from languages.arabic.segmentation.tagger import TAGS, Tagger
from languages.arabic.segmentation.tokenization import Token, TokenKind, compute_key, tokenize_word
from languages.arabic.segmentation.training.annotations import Document, GoldWord
from languages.arabic.segmentation.training.optimization import Schedule, Sequences, fit_crf, fit_ranker

SPLITTER_SCHEDULE = Schedule(epoch_count=6, learning_rate=0.1, dropout=0.2, min_weight=0.02)
TAGGER_SCHEDULE = Schedule(epoch_count=9, learning_rate=0.1, dropout=0.3, min_weight=0.05)
_MIN_TAG_SHARE = 0.1


class GoldToken(NamedTuple):
    token: Token
    analysis: Analysis
    word: GoldWord


Sentence = list[GoldToken]


class Fold(NamedTuple):
    """Sentences, and a lexicon built without them, in which they have as many unknown words as new text."""

    sentences: list[Sentence]
    lexicon: Lexicon


def convert_document(document: Document) -> list[Sentence]:
    """Return the fluent words of each turn that are one token each."""
    return [
        [
            GoldToken(tokens[0], build_analysis(keys), word)
            for word in turn.words
            if len(tokens := tokenize_word(word.text)) == 1
            and tokens[0].kind != TokenKind.PUNCTUATION
            and all(keys := list(map(compute_key, word.morphemes)))
            and not word.is_disfluent
        ]
        for turn in document
    ]


def build_lexicon(groups: Iterable[Iterable[Sentence]], word_counts: Counter[str]) -> Lexicon:
    """Tabulate the sentences of `groups`. `word_counts` counts the keys of unannotated text."""
    analyses, coarse_analyses, tags, coarse_tags, lemmas = (
        defaultdict[str, Counter[str]](Counter) for _ in range(5)
    )
    word_counts = word_counts.copy()
    for token, analysis, word in (gold for group in groups for sentence in group for gold in sentence):
        if token.kind != TokenKind.ARABIC:
            continue
        word_counts[token.key] += 1
        stem_index = len(analysis.proclitics)
        stem_tags = word.tags[stem_index] if word.tags else ()
        is_verb = word.coarse_tag == "v" or stem_tags == ("VERB",)
        stem = (
            analysis.stem
            if is_verb or (analysis.stem.endswith("ات") and not analysis.has_article)
            else analysis.bare_stem
        )
        if word.coarse_tag:
            coarse_tags[stem][word.coarse_tag] += 1
            coarse_analyses[token.key]["+".join(analysis.keys)] += 1
            continue
        analyses[token.key]["+".join(analysis.keys)] += 1
        tags[stem].update(stem_tags)
        if word.lemmas and stem_tags[0] in ("NOUN", "ADJ", "VERB", "AUX"):
            lemma = compute_key(remove_diacritics(word.lemmas[stem_index]))
            if lemma.isalpha():
                lemmas[f"{stem} {stem_tags[0]}"][lemma] += 1
    return Lexicon(
        {key: " ".join(sorted(counts)) for key, counts in (coarse_analyses | analyses).items()},
        {stem: _format_tags(counts) for stem, counts in tags.items() if counts},
        {stem: _format_tags(counts) for stem, counts in coarse_tags.items()},
        {
            key: lemma
            for key, counts in lemmas.items()
            if (lemma := max(counts, key=counts.__getitem__)) != key.split()[0]
        },
        {key: count.bit_length() - 1 for key, count in sorted(word_counts.items())},
    )


def _format_tags(counts: Counter[str]) -> str:
    return " ".join(tag for tag, count in counts.most_common(2) if count >= _MIN_TAG_SHARE * counts.total())


def train_splitter(folds: Sequence[Fold]) -> LinearModel:
    features, lengths, is_correct = [], [], []
    for sentences, lexicon in folds:
        splitter = Splitter(lexicon, None)
        fold_features = splitter.compute_features(
            [[gold.token for gold in sentence] for sentence in sentences]
        )
        is_usable = []
        for gold in (gold for sentence in sentences for gold in sentence):
            if len(candidates := splitter.list_candidates(gold.token)) > 1:
                is_usable += [gold.analysis in candidates] * len(candidates)
                if gold.analysis in candidates:
                    lengths.append(len(candidates))
                    is_correct += [candidate == gold.analysis for candidate in candidates]
        features.append(fold_features[np.array(is_usable, bool)])
    return fit_ranker(np.vstack(features), np.array(lengths), np.array(is_correct, float), SPLITTER_SCHEDULE)


def train_tagger(folds: Sequence[Fold]) -> LinearModel:
    features, lengths = [], []
    allowed_tags: list[list[bool]] = []
    for all_sentences, lexicon in folds:
        sentences = [sentence for sentence in all_sentences if sentence and sentence[0].word.tags]
        pairs = [[(gold.token, gold.analysis) for gold in sentence] for sentence in sentences]
        fold_features, fold_lengths = Tagger(lexicon, None).compute_features(pairs)
        features.append(fold_features)
        lengths += fold_lengths
        allowed_tags += (
            row for sentence in sentences for gold in sentence for row in _list_allowed_tags(gold)
        )
    transition_mask = np.zeros((len(TAGS) + 1, len(TAGS) + 1))
    is_correct = np.array(allowed_tags)
    sequences = Sequences(np.array(lengths), np.ones(len(lengths)), np.ones_like(is_correct), is_correct)
    return fit_crf(np.vstack(features), sequences, np.eye(len(TAGS)), transition_mask, TAGGER_SCHEDULE)


def _list_allowed_tags(gold: GoldToken) -> Iterator[list[bool]]:
    """Yield a mask per row that the tagger makes of `gold`. A morpheme with no known tag allows all."""
    for tags in gold.word.tags if gold.token.kind == TokenKind.ARABIC else gold.word.tags[:1]:
        mask = [tag in tags for tag in TAGS]
        yield mask if any(mask) else [True] * len(TAGS)
