"""Morphological segmentation: look a word up, else apply the pattern, and choose by context."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from languages.arabic.segmentation.clitics import Analysis, build_analysis, list_analyses
from languages.arabic.segmentation.features import FeatureTemplates, LinearModel, hash_attributes
from languages.arabic.segmentation.lexicon import Lexicon, compute_skeleton, find_root_span
from languages.arabic.segmentation.numerals import get_word_value
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.arabic.segmentation.tokenization import Token, TokenKind, fold_alifs

_MAX_WORD_LENGTH = 24
_TEMPLATES = FeatureTemplates(
    "before after cut stem size head1 head2 tail1 tail2 article skeleton frequency root_start root_end root "
    "spelled_head tags coarse related verb forms known previous next previous_shape next_shape",
    """
    before after before,after stem cut,size before,size after,size before,head1 before,head2 after,tail1
    after,tail2 before,tail2 before,article after,article skeleton after,skeleton before,skeleton
    frequency cut,frequency size,frequency before,root_start,root after,root_end,root before,spelled_head
    tags before,tags after,tags coarse before,coarse after,coarse related,known before,related after,related
    verb,head1,known before,verb forms forms,article,known cut,forms size,known cut,known
    previous,before previous,after next,before next,after previous_shape,before next_shape,after
    previous,related previous_shape,related next_shape,related
    """,
)


class Splitter:
    def __init__(self, lexicon: Lexicon, model: LinearModel | None) -> None:
        """Without a `model`, as in training, no analysis is looked up and only features are available."""
        self._lexicon = lexicon
        self._model = model
        self._describe_candidates = lru_cache(CACHE_SIZE)(self._compute_candidates)

    def list_candidates(self, token: Token) -> list[Analysis]:
        return self._describe_candidates(token.spelling)[0] if token.kind == TokenKind.ARABIC else []

    def choose_analyses(self, sequences: Sequence[Sequence[Token]]) -> list[list[Analysis]]:
        """Return an analysis for each token. `sequences` hold no punctuation."""
        assert self._model
        scores = self._model.score_rows(self.compute_features(sequences))[:, 0].tolist()
        position = 0
        results = []
        for tokens in sequences:
            analyses = []
            for token in tokens:
                candidates = self.list_candidates(token) or [Analysis((), token.key, ())]
                if len(candidates) > 1:
                    own_scores = scores[position : position + len(candidates)]
                    position += len(candidates)
                    analyses.append(candidates[own_scores.index(max(own_scores))])
                else:
                    analyses.append(candidates[0])
            results.append(analyses)
        return results

    def compute_features(self, sequences: Sequence[Sequence[Token]]) -> np.ndarray:
        """Return a row of feature keys per candidate of each token that has several."""
        rows = []
        for tokens in sequences:
            keys = ["", *(token.key for token in tokens), ""]
            for index, token in enumerate(tokens):
                if token.kind == TokenKind.ARABIC and (
                    own_rows := self._describe_candidates(token.spelling)[1]
                ):
                    previous, following = keys[index], keys[index + 2]
                    context = hash_attributes(
                        (previous, following, _get_shape(previous), _get_shape(following))
                    )
                    rows += [row + context for row in own_rows]
        return _TEMPLATES.compute_keys(rows, [len(rows)])

    def _compute_candidates(self, spelling: str) -> tuple[list[Analysis], list[bytes]]:
        key = fold_alifs(spelling)
        candidates = self._look_up_analyses(key, spelling) if self._model else []
        if not candidates and len(key) <= _MAX_WORD_LENGTH:
            candidates = _apply_hamza(list_analyses(key), spelling)
            # A number word such as ستمائة is a known stem, whether or not the corpus has it.
            candidates = [item for item in candidates if _is_number(item)][:1] or candidates
        if len(candidates) < 2:
            return candidates, []
        return candidates, [self._describe_analysis(candidate, spelling) for candidate in candidates]

    def _look_up_analyses(self, key: str, spelling: str) -> list[Analysis]:
        attested = [build_analysis(cut.split("+")) for cut in self._lexicon.analyses.get(key, "").split()]
        # Classical poetry has the interrogative before any word, as in أ+كل. Modern speech does not.
        modern = [item for item in attested if "ا" not in item.proclitics or item in list_analyses(key)]
        return _apply_hamza(modern, spelling)

    def _describe_analysis(self, analysis: Analysis, spelling: str) -> bytes:
        before, stem, after = "".join(analysis.proclitics), analysis.stem, "".join(analysis.enclitics)
        evidence = self._lexicon.describe_stem(analysis)
        root_start, root_end, has_root = find_root_span(spelling)
        frequencies = self._lexicon.frequencies
        frequency = max(frequencies.get(stem, -1), frequencies.get(analysis.bare_stem, -1))
        return hash_attributes(
            (
                *(before, after, (bool(before), bool(after)), stem, min(len(analysis.bare_stem), 7)),
                *(stem[0], stem[:2], stem[-1], stem[-2:], analysis.has_article, compute_skeleton(stem)),
                *(min(frequency, 4), root_start - len(before), root_end - len(after), has_root),
                spelling[: len(before) + 1],
                *evidence,
                (bool(evidence.tags or evidence.coarse_tags), frequency >= 0),
            )
        )


def _is_number(analysis: Analysis) -> bool:
    return len(analysis.stem) > 3 and not analysis.enclitics and get_word_value(analysis.stem) is not None


def _apply_hamza(analyses: list[Analysis], spelling: str) -> list[Analysis]:
    """A hamza written after an initial و shows that it is the conjunction: وأحد is not واحد."""
    return [item for item in analyses if item.proclitics or not spelling.startswith(("وأ", "وإ", "وآ"))]


def _get_shape(key: str) -> str:
    return "ال" if key.startswith(("ال", "وال", "بال", "لل")) else key[:1] if key[:1] in "يو" else "-"
