"""Maps keyword spotting costs to confidences, and an archive's duration to the default threshold.

`python -m benchmarks.search.calibration` estimates the first three values for a recognizer.
"""

import math
from dataclasses import dataclass

MIN_CONFIDENCE = 0.02  # The lowest threshold: below it nearly every passage would be a hit.


@dataclass(frozen=True, slots=True)
class Calibration:
    # The log-odds of a detection are linear in the query's letter count and in the detection's costs.
    bias: float = -4.66
    letter_weight: float = 1.25
    cost_weight: float = 0.54
    # The threshold's log-odds grow with the logarithm of the duration beyond `base_duration` seconds.
    base_threshold: float = 0.4
    base_duration: float = 600.0
    duration_weight: float = 0.7
    max_threshold: float = 0.99
    # The words of a transcript have the recognizer's confidences, which rarely come near 1.
    max_stem_threshold: float = 0.7
    # Hides only words such as those that music and other languages are decoded to.
    max_word_threshold: float = 0.2

    def compute_confidence(self, letter_count: int, cost: float) -> float:
        return compute_probability(self.bias + self.letter_weight * letter_count - self.cost_weight * cost)

    def compute_max_cost(self, letter_count: int, threshold: float) -> float:
        """Return the highest cost that can reach `threshold`. It is negative when no detection can."""
        log_odds = compute_log_odds(min(max(threshold, MIN_CONFIDENCE), 1 - 1e-9))
        return (self.bias + self.letter_weight * letter_count - log_odds) / self.cost_weight

    def compute_thresholds(self, duration: float) -> tuple[float, float, float, float]:
        """Return the default threshold of each MatchType for a search through `duration` seconds."""
        growth = self.duration_weight * math.log(max(duration / self.base_duration, 1.0))
        threshold = min(
            compute_probability(compute_log_odds(self.base_threshold) + growth), self.max_threshold
        )
        # In a short recording, every word that the transcript shows is found.
        word_threshold = min(threshold - self.base_threshold, self.max_word_threshold) if growth else 0.0
        return word_threshold, word_threshold, min(threshold, self.max_stem_threshold), threshold


def compute_probability(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def compute_log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
