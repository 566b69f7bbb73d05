"""Builds segments as a decoder would, from generated posteriors."""

from asr.decoder.letters import decode_letters, group_roots, join_letters
from asr.posteriors import prune_posteriors
from asr.training.somali_labels import SOMALI_ALPHABET
from asr.transcript import Root, Segment, Word
from ingest.transcripts.corrections import SegmentEdit, save_correction
from languages import get_language
from tests.asr.decoder.posteriors import spell_log_probs

FRAME_DURATION = 0.02
SLOWDOWN = 2  # Each generated frame is repeated, for a letter every 0.12 s.


def build_decoded_segment(spoken, start=0.0, decoded=None, confidence=0.4):
    """The posteriors spell `spoken`. `decoded` gives other words, as many, for the transcript."""

    def get_time(frame):
        return round(start + frame * FRAME_DURATION, 3)

    log_probs = spell_log_probs(spoken).repeat(SLOWDOWN, axis=0)
    words, frame = [], 0
    for spoken_word, text in zip(spoken.split(), (decoded or spoken).split(), strict=True):
        frame_count = 3 * SLOWDOWN * len(SOMALI_ALPHABET.encode_word(spoken_word))
        words.append(Word(get_time(frame), get_time(frame + frame_count - 2 * SLOWDOWN), text, confidence))
        frame += frame_count + 3 * SLOWDOWN
    letters = decode_letters(log_probs, SOMALI_ALPHABET)
    roots = group_roots(letters, get_language("so"))
    return Segment(
        start,
        get_time(len(log_probs)),
        decoded or spoken,
        "so",
        tuple(words),
        letters=join_letters(letters),
        roots=tuple(Root(get_time(root.start_frame), get_time(root.end_frame), root.text) for root in roots),
        posteriors=prune_posteriors(log_probs, SOMALI_ALPHABET, FRAME_DURATION),
    )


def list_passages(recording):
    return list(recording.passages.filter(tier="speech").order_by("start", "pk"))


def list_texts(recording):
    return [passage.text for passage in list_passages(recording)]


def correct_passage(passage, text, user=None, **fields):
    edit = SegmentEdit(**{"start": passage.start, "end": passage.end, "text": text, **fields})
    return save_correction(passage.recording, [passage.pk], [edit], user)
