"""Times the words of one corrected segment against its stored posteriors, without the encoder."""

import numpy as np

from asr.alignment.scores import FrameScores
from asr.alignment.spelling import Speller
from asr.alignment.word_timing import WordTiming, remove_overlaps, time_words
from asr.posteriors import expand_posteriors
from asr.transcript import Segment, Word
from asr.viterbi import align_labels

# Text with more letters than this multiple of those heard lies mostly where there are no posteriors.
MAX_LETTER_RATIO = 2.5
MAX_TRELLIS_SIZE = 50_000_000  # Frames times labels: about five minutes of speech.


def realign_words(segment: Segment, speller: Speller) -> tuple[Word, ...] | None:
    """Return the words of `segment.text`, or None if its posteriors cannot time them."""
    if segment.posteriors is None:
        return None
    duration = segment.end - segment.start
    log_probs = expand_posteriors(segment.posteriors)
    scores = FrameScores([(0, log_probs)], log_probs.shape[1])
    spellings = speller.spell_words(segment.text)
    labels = np.array([label for spelling in spellings for label in spelling], np.int32)
    if not 0 < len(labels) <= MAX_LETTER_RATIO * scores.count_letter_frames(0, len(scores)):
        return None
    if len(labels) * len(scores) > MAX_TRELLIS_SIZE:
        return None
    block = scores.get_range(0, len(scores))
    try:
        ranges = align_labels(block, labels)
    except ValueError:
        return None
    timings: list[WordTiming] = list(
        time_words(ranges, block[ranges[:, 0], labels], list(map(len, spellings)))
    )
    remove_overlaps([timings], duration)
    return tuple(
        Word(round(segment.start + start, 3), round(segment.start + end, 3), text)
        for text, (start, end, _confidence) in zip(segment.text.split(), timings, strict=True)
    )
