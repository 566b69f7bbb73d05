"""Gives a recording audio of any duration in milliseconds, by repeating access-copy frames."""

import math
import secrets
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from ingest.audio.access_copy import FRAME_DURATION, FRAME_SIZE, SAMPLE_RATE, encode_access_copy
from ingest.audio.storage import get_access_copy_path
from ingest.models import Master

QUIET_AMPLITUDE = 0.02
LOUD_AMPLITUDE = 0.6
LOUD_FRAME_COUNT = 20


def attach_audio(recording, duration=None, loud_times=()):
    """Append a master of a quiet tone that is loud for half a second from each of `loud_times`.

    The master has an access copy and no original file. `duration` defaults to the recording's.
    """
    duration = duration or recording.duration
    frame_count = math.ceil(duration / FRAME_DURATION)
    content = bytearray(_encode_frame(QUIET_AMPLITUDE) * frame_count)
    for time in loud_times:
        # A decoder skips one frame of encoder delay.
        offset = (round(time / FRAME_DURATION) + 1) * FRAME_SIZE
        content[offset : offset + LOUD_FRAME_COUNT * FRAME_SIZE] = (
            _encode_frame(LOUD_AMPLITUDE) * LOUD_FRAME_COUNT
        )
    master = Master.objects.create(
        recording=recording,
        checksum=secrets.token_hex(32),
        original_name="tone.wav",
        byte_count=len(content),
        sample_rate=SAMPLE_RATE,
        channel_count=1,
        duration=duration,
        first_frame=sum(master.frame_count for master in recording.masters.all()),
        frame_count=frame_count,
    )
    path = get_access_copy_path(master.checksum)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    recording.duration = master.start + duration
    recording.save(update_fields=["duration"])
    return recording


@cache
def _encode_frame(amplitude):
    """The tone's period divides a frame, so repeated frames join without a click."""
    with tempfile.TemporaryDirectory() as directory:
        waveform = amplitude * np.sin(2 * np.pi * np.arange(SAMPLE_RATE) / 64)
        encode_access_copy([waveform.astype(np.float32)], Path(directory, "tone.mp3"))
        return Path(directory, "tone.mp3").read_bytes()[20 * FRAME_SIZE : 21 * FRAME_SIZE]
