"""Streaming decoding of any audio or video file into a mono waveform."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from asr.channels import mix_channels
from asr.encoder.filterbank import SAMPLE_RATE
from asr.errors import AudioError

BLOCK_DURATION = 10


@dataclass(frozen=True, slots=True)
class AudioInfo:
    duration: float  # As declared by the file, which may be truncated; 0 if it declares none.
    sample_rate: int
    channel_count: int


def probe_audio(path: Path | str) -> AudioInfo:
    """Describe the file's audio stream. Raise AudioError unless at least one frame decodes."""
    with _open_container(path) as container:
        frame = next(_decode_frames(container, path))
        duration = (container.duration or 0) / av.time_base
        return AudioInfo(duration, frame.sample_rate, frame.layout.nb_channels)


def read_audio_blocks(
    path: Path | str, sample_rate: int = SAMPLE_RATE, start: float = 0.0
) -> Iterator[NDArray[np.float32]]:
    """Yield consecutive mono blocks from `start` seconds on, in constant memory."""
    # Seeking is inexact in many formats, so the samples before `start` are decoded and discarded.
    skip_count = round(start * sample_rate)
    with _open_container(path) as container:
        blocks = _resample_frames(_decode_frames(container, path), sample_rate)
        for block in mix_channels(blocks, sample_rate):
            if len(block) > skip_count:
                yield block[skip_count:]
            skip_count = max(0, skip_count - len(block))


def read_waveform(path: Path | str) -> NDArray[np.float32]:
    """Return a whole short clip at the recognizer's sample rate."""
    return np.concatenate([np.zeros(0, np.float32), *read_audio_blocks(path)])


@contextmanager
def _open_container(path: Path | str) -> Iterator[InputContainer]:
    try:
        with Path(path).open("rb") as file:
            if not file.peek(1):
                raise AudioError(f"{path}: the file is empty")
            # With no protocol allowed, a playlist cannot make FFmpeg open another file or a URL.
            options = {"protocol_whitelist": "none"}
            with av.open(file, "r", container_options=options) as container:
                if not container.streams.audio:
                    raise AudioError(f"{path}: the file has no audio stream")
                yield container
    except av.FFmpegError as error:
        raise AudioError(f"{path}: not a supported audio or video file ({error.strerror})") from error
    except OSError as error:
        raise AudioError(f"{path}: {error.strerror}") from error


def _decode_frames(container: InputContainer, path: Path | str) -> Iterator[av.AudioFrame]:
    """Yield the first audio stream's frames, with silence for corrupt packets so that times do not drift."""
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise AudioError(f"{path}: the audio codec is not supported")
    missing_duration = 0.0
    if container.streams.video and stream.start_time and stream.time_base:
        # In a video, the audio stream may start after the picture.
        missing_duration = float(stream.start_time * stream.time_base) - (container.start_time or 0) / 1e6
    is_empty = True
    for packet in container.demux(stream):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            missing_duration += float((packet.duration or 0) * (packet.time_base or 0))
            continue
        for frame in frames:
            yield from _generate_silence(missing_duration, frame)
            yield frame
            missing_duration, is_empty = 0.0, False
    if is_empty:
        raise AudioError(f"{path}: the file has no decodable audio")


def _generate_silence(duration: float, template: av.AudioFrame) -> Iterator[av.AudioFrame]:
    rate = template.sample_rate
    for sample_count in range(round(duration * rate), 0, -rate):
        frame = av.AudioFrame(template.format.name, template.layout, min(sample_count, rate))
        frame.sample_rate = rate
        for plane in frame.planes:
            plane.update((b"\x80" if template.format.name.startswith("u8") else b"\0") * plane.buffer_size)
        yield frame


def _resample_frames(frames: Iterator[av.AudioFrame], sample_rate: int) -> Iterator[NDArray[np.float32]]:
    """Yield blocks with shape (channels, samples). Concatenated files may change format mid-stream."""
    for _, run in groupby(frames, lambda frame: (frame.sample_rate, frame.layout.name, frame.format.name)):
        resampler = av.AudioResampler("flt", rate=sample_rate, frame_size=BLOCK_DURATION * sample_rate)
        for frame in chain(run, [None]):
            if frame is not None:
                frame.pts = None
            for block in resampler.resample(frame):
                samples = block.to_ndarray().reshape(block.samples, -1).T
                yield np.nan_to_num(samples, posinf=0.0, neginf=0.0).astype(np.float32, copy=False)
