"""Deciding each window's language from the detector, the Somali decoder and the previous window."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from statistics import fmean

from asr.acoustic_model import AcousticScores
from asr.detection.detector import DETECTED_LANGUAGES, OTHER, average_scores, is_non_speech
from asr.detection.switches import find_switch, split_window
from asr.letter_recognizer import LetterRecognizer
from asr.parallel import map_in_threads
from asr.transcript import Segment
from asr.voice_activity import SpeechWindow

# The detector has heard no Somali and takes some for Arabic, so the Somali decoder's mean word confidence
# counts against that language.
CONFUSED_LANGUAGE = "ar"
NEUTRAL_CONFIDENCE, CONFIDENCE_WEIGHT = 0.35, 50.0
MIN_WORD_COUNT = 3  # The confidence of fewer words says nothing about their language.
FULL_EVIDENCE_DURATION = 3.0  # The evidence of a shorter window is scaled down.
CONTINUITY_BONUS = 4.0
MIN_BLURRED_DURATION, MIN_BLURRED_EVIDENCE = 6.0, -15.0
# Less than this lead over the next language, or a Somali confidence below neutral, is uncertain.
MIN_CERTAIN_MARGIN = 4.0


@dataclass(frozen=True, slots=True)
class Analysis:
    window: SpeechWindow
    segment: Segment  # As the primary language's recognizer decodes the window.
    evidence: dict[str, float]  # By language code. Empty for music, and without a detector.


@dataclass(frozen=True, slots=True)
class Route:
    window: SpeechWindow
    segment: Segment  # As in Analysis. It is flagged if the decision is uncertain.
    language_code: str


def route_windows(recognizer: LetterRecognizer, windows: Iterable[SpeechWindow]) -> Iterator[Route]:
    """Yield the windows in order, split where the language changes. The first is presumed `recognizer`'s."""
    analyses = map_in_threads(lambda window: analyze_window(recognizer, window), windows)
    return choose_languages(chain.from_iterable(analyses), recognizer.language.code)


def choose_languages(analyses: Iterable[Analysis], primary_code: str) -> Iterator[Route]:
    previous_code = primary_code
    for analysis in analyses:
        if not analysis.evidence:
            yield Route(analysis.window, analysis.segment, primary_code)
            continue
        scores = {**analysis.evidence, previous_code: analysis.evidence[previous_code] + CONTINUITY_BONUS}
        code, next_code, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
        is_uncertain = scores[code] - scores[next_code] < MIN_CERTAIN_MARGIN or (
            code == primary_code and _get_confidence(analysis.segment) < NEUTRAL_CONFIDENCE
        )
        yield Route(analysis.window, replace(analysis.segment, is_language_uncertain=is_uncertain), code)
        previous_code = code


def analyze_window(recognizer: LetterRecognizer, window: SpeechWindow) -> list[Analysis]:
    """The encoder mixes a window's frames, so the parts around a possible switch are encoded again."""
    scores = recognizer.acoustic_model.score_waveform(window.waveform)
    analysis = build_analysis(window, recognizer.build_segment(window, scores), scores)
    if not analysis.evidence or scores.class_scores is None:
        return [analysis]
    if (frame := find_switch(scores.class_scores)) or _may_hide_switch(analysis):
        parts = [item for part in split_window(window, frame) for item in analyze_window(recognizer, part)]
        if len({route.language_code for route in choose_languages(parts, recognizer.language.code)}) > 1:
            return parts
    return [analysis]


def build_analysis(window: SpeechWindow, segment: Segment, scores: AcousticScores) -> Analysis:
    if scores.class_scores is None or is_non_speech(scores.class_scores):
        return Analysis(window, segment, {})
    means = average_scores(scores.class_scores)
    evidence = {code: means[code] - means[OTHER] for code in DETECTED_LANGUAGES}
    evidence[segment.language] = 0.0
    # A low confidence may mean a bad tape, so it is no evidence for another language.
    evidence[CONFUSED_LANGUAGE] -= CONFIDENCE_WEIGHT * max(_get_confidence(segment) - NEUTRAL_CONFIDENCE, 0)
    scale = min(window.duration / FULL_EVIDENCE_DURATION, 1.0)
    return Analysis(window, segment, {code: scale * value for code, value in evidence.items()})


def _may_hide_switch(analysis: Analysis) -> bool:
    """Two languages can blur into a window that is weakly Somali throughout."""
    evidence = max(analysis.evidence[code] for code in DETECTED_LANGUAGES)
    return analysis.window.duration >= MIN_BLURRED_DURATION and MIN_BLURRED_EVIDENCE < evidence < 0


def _get_confidence(segment: Segment) -> float:
    if len(segment.words) < MIN_WORD_COUNT:
        return NEUTRAL_CONFIDENCE
    return fmean(word.confidence for word in segment.words)
