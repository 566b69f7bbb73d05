"""Part-of-speech tagging of morphemes with a conditional random field."""

# ruff: noqa: SIM905

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, islice

import numpy as np

from languages.arabic.segmentation.clitics import CONJUNCTIONS, Analysis
from languages.arabic.segmentation.features import FeatureTemplates, LinearModel, hash_attributes
from languages.arabic.segmentation.lexicon import Lexicon, compute_skeleton, find_root_span, strip_inflection
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.arabic.segmentation.tokenization import Token, TokenKind
from languages.arabic.segmentation.viterbi import decode_sequences

TAGS = tuple("NOUN PROPN ADJ VERB AUX ADV NUM PRON DET ADP PART CCONJ SCONJ INTJ".split())
_TEMPLATES = FeatureTemplates(
    "form spelling role bare base article head1 head2 head3 tail1 tail2 tail3 size skeleton root suffixed "
    "tags coarse related verb forms main frequency inner initial",
    """
    role form spelling form,role bare base article head1,article head2,article head3 tail1,article
    tail2,article tail3 size,article,root skeleton skeleton,article root suffixed head1,tail1 head1,tail2
    head1,size tags tags,article coarse coarse,article tags,coarse related related,tail1 related,main
    verb,head1 forms forms,article forms,main forms,head1
    frequency,forms frequency,root,article inner inner,tail1 tags,article+1 tags,main-1 tags,tags+1
    initial,skeleton initial,size,tail1 initial,tags initial,main-1 skeleton,suffixed
    coarse,main-1 coarse,article+1
    form-1 form+1 form-2 form+2 form-1,form form,form+1 bare-1 bare+1 form-1,head1 form-1,main
    main-1 main+1 main+2 main-2 main,main+1 main-1,main form,main+1 form,main-1 form,head1+1 main,form+1
    article-1,article article,article+1 article-1,article,tail1-1,tail1 tail1,tail1+1,article+1
    article-1,article,main-1,main tail2-1,tail2 role-1 role+1 root-1,root root,root+1 head1+1 forms+1
    """,
)

AnalyzedToken = tuple[Token, Analysis]


class Tagger:
    def __init__(self, lexicon: Lexicon, model: LinearModel | None) -> None:
        self._lexicon = lexicon
        self._model = model
        self._describe_token = lru_cache(CACHE_SIZE)(self._compute_rows)

    def tag_sequences(self, sequences: Sequence[Sequence[AnalyzedToken]]) -> list[list[tuple[str, ...]]]:
        """Return the tags of each token's morphemes. `sequences` hold no punctuation."""
        assert self._model
        features, lengths = self.compute_features(sequences)
        states = decode_sequences(self._model.score_rows(features), self._model.transitions, lengths)
        tags = map(TAGS.__getitem__, states)
        return [
            [tuple(islice(tags, len(before) + 1 + len(after))) for _, (before, _, after) in sequence]
            for sequence in sequences
        ]

    def compute_features(self, sequences: Sequence[Sequence[AnalyzedToken]]) -> tuple[np.ndarray, list[int]]:
        """Return a row of feature keys per morpheme, and the morpheme count of each sequence."""
        rows: list[bytes] = []
        lengths = []
        for sequence in sequences:
            start = len(rows)
            for token, analysis in sequence:
                rows += self._describe_token(token.spelling, token.kind, analysis)
            lengths.append(len(rows) - start)
        return _TEMPLATES.compute_keys(rows, lengths), lengths

    def _compute_rows(self, spelling: str, kind: TokenKind, analysis: Analysis) -> list[bytes]:
        if kind != TokenKind.ARABIC:
            return [_describe_constant(f"{kind.name}{min(len(spelling), 4)}", kind.name)]
        if spelling in CONJUNCTIONS:
            # Some transcribers detach the conjunction.
            return [_describe_constant(spelling, "proclitic")]
        stem, bare_stem = analysis.stem, analysis.bare_stem
        *_, start = accumulate(map(len, analysis.proclitics), initial=0)
        stem_spelling = spelling[start : start + len(stem)]
        evidence = self._lexicon.describe_stem(analysis)
        main_tag = (evidence.tags or evidence.coarse_tags).partition(" ")[0]
        stem_row = hash_attributes(
            (
                *(stem, stem_spelling, "stem", bare_stem, strip_inflection(bare_stem), analysis.has_article),
                *(bare_stem[0], bare_stem[:2], bare_stem[:3], stem[-1], stem[-2:], stem[-3:]),
                *(min(len(bare_stem), 8), compute_skeleton(bare_stem), find_root_span(spelling)[2]),
                *(analysis.enclitics, *evidence, main_tag),
                min(self._lexicon.frequencies.get(stem, -1), 3),
                strip_inflection(bare_stem)[-2:],
                "" if analysis.has_article else stem_spelling[0],
            )
        )
        return [
            *(_describe_constant(key, "proclitic") for key in analysis.proclitics),
            stem_row,
            *(_describe_constant(key, "enclitic") for key in analysis.enclitics),
        ]


@lru_cache(256)
def _describe_constant(form: str, role: str) -> bytes:
    """Return the attributes of a morpheme that its form and role describe completely."""
    return hash_attributes((f"{form}+", f"{form}+", *[role] * 19, f"{form}+", role, role, role))
