"""Measure whether two written forms occur in the same contexts, as spellings of one word do."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

_FREQUENT_WORD_COUNT = 150
# The weight of corpus-wide frequencies in a form's estimated context distribution, in occurrences.
_SMOOTHING_COUNT = 40


class WordContexts:
    """The contexts of selected forms, each of which is a word or two words joined by a space.

    A neighbor is reduced to a class, since exact neighbors are too sparse to compare: a frequent word is
    its own class and any other is classed by its ending. Repeated phrases count once.
    """

    def __init__(self, words: Sequence[str], forms: Collection[str]) -> None:
        word_counts = Counter(words)
        classes = {word: f"-{word[-2:]}" for word in word_counts}
        classes.update({word: word for word, _ in word_counts.most_common(_FREQUENT_WORD_COUNT)})
        self._background: dict[str, float] = defaultdict(float)
        for word, count in word_counts.items():
            self._background[classes[word]] += count / len(words)

        neighbor_pairs: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for left, word, right, second_right in zip(
            words, words[1:], words[2:], [*words[3:], ""], strict=False
        ):
            if word in forms:
                neighbor_pairs[word].add((left, right))
            if second_right and f"{word} {right}" in forms:
                neighbor_pairs[f"{word} {right}"].add((left, second_right))
        self._class_counts: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
        for form, pairs in neighbor_pairs.items():
            self._class_counts[form].update((side, classes[pair[side]]) for pair in pairs for side in (0, 1))

    def count_contexts(self, form: str) -> int:
        return self._class_counts[form].total() // 2

    def compute_fit(self, form: str, reference: str) -> float:
        """Return how well the contexts of `reference` predict those of `form`.

        The result is about 1 if they do so as well as they predict their own, and 0 at chance level.
        """
        return self._compute_score(form, reference) / max(self._compute_score(reference, reference), 0.2)

    def _compute_score(self, form: str, reference: str) -> float:
        """Return the mean log-likelihood ratio of the contexts of `form`, against corpus-wide frequencies."""
        class_counts, reference_counts = self._class_counts[form], self._class_counts[reference]
        held_out_count = int(form == reference)
        denominator = self.count_contexts(reference) - held_out_count + _SMOOTHING_COUNT
        score = 0.0
        for context, count in class_counts.items():
            relative_count = (reference_counts[context] - held_out_count) / self._background[context[1]]
            score += count * math.log((relative_count + _SMOOTHING_COUNT) / denominator)
        return score / class_counts.total()
