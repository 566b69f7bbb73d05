"""Streaming decoding of any audio or video file into a mono waveform."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from asr.channels import mix_channels
from asr.encoder.filterbank import SAMPLE_RATE
from asr.errors import AudioError
from asr.wav_header import SampleReader, read_wav_header

BLOCK_DURATION = 10
MAX_BLOCK_SIZE = 4_000_000  # Samples of all channels. It shortens the blocks of a multitrack file.
SAMPLE_RATES = range(1000, 768_001)
# A timestamp this many seconds ahead of the decoded samples means that packets are missing. A smaller
# step is jitter, and a larger one is a new clock, as in joined transport streams.
MIN_GAP_DURATION, MAX_GAP_DURATION = 0.25, 600.0
MIN_LATER_GAP_DURATION = 0.02  # Applies once a file has shown damage.
MAX_DEMUX_ERROR_COUNT = 100  # Consecutive errors after which the rest of the file is unreadable.
MAX_SAMPLE_MAGNITUDE = 1e6  # Bounds floating-point samples, so that their squares stay finite.

DamageCallback = Callable[[float, float], None]  # Receives the start and end of audio that is unreadable.


@dataclass(frozen=True, slots=True)
class AudioInfo:
    duration: float  # As declared by the file, which may be truncated; 0 if it declares none.
    sample_rate: int
    channel_count: int
    format_name: str = ""  # FFmpeg's name for the container.
    tags: dict[str, str] = field(default_factory=dict)  # By FFmpeg's lowercase names.


@dataclass(frozen=True, slots=True)
class ChannelBlock:
    """Up to BLOCK_DURATION seconds of the file's own samples."""

    samples: NDArray[np.float32]  # Shape (channels, samples).
    sample_rate: int


def probe_audio(path: Path | str) -> AudioInfo:
    """Describe the file's audio stream. Raise AudioError unless at least one frame decodes."""
    with _open_container(path) as container:
        frame = next(_decode_frames(container, path, None))
        stream = container.streams.audio[0]
        if stream.duration and stream.time_base:
            duration = float(stream.duration * stream.time_base)
        else:
            duration = (container.duration or 0) / av.time_base
        with Path(path).open("rb") as file:
            if header := read_wav_header(file):
                duration = max(duration, header.get_declared_duration())
        # Ogg keeps its comments in the stream. Elsewhere a stream's title is a track name such as "Stereo".
        tags = stream.metadata if container.format.name == "ogg" else container.metadata
        tags = {name.lower(): value for name, value in tags.items()}
        return AudioInfo(duration, frame.sample_rate, frame.layout.nb_channels, container.format.name, tags)


def read_channel_blocks(path: Path | str, on_damage: DamageCallback | None = None) -> Iterator[ChannelBlock]:
    """Yield consecutive blocks in constant memory. Concatenated files may change format mid-stream."""
    with _open_container(path) as container:
        frames = _decode_frames(container, path, on_damage)
        for (rate, channel_count, *_), run in groupby(frames, _get_frame_format):
            block_length = min(BLOCK_DURATION * rate, MAX_BLOCK_SIZE // channel_count)
            converter = av.AudioResampler("flt", frame_size=block_length)
            for frame in chain(run, [None]):
                if frame is not None:
                    frame.pts = None
                for block in converter.resample(frame):
                    samples = np.array(block.to_ndarray().reshape(block.samples, -1).T, order="C")
                    if not -MAX_SAMPLE_MAGNITUDE <= samples.min() <= samples.max() <= MAX_SAMPLE_MAGNITUDE:
                        samples[~(np.abs(samples) <= MAX_SAMPLE_MAGNITUDE)] = 0.0
                    yield ChannelBlock(samples, rate)


def convert_to_mono(blocks: Iterable[ChannelBlock], sample_rate: int) -> Iterator[NDArray[np.float32]]:
    """Mix the channels and resample them. Every `sample_rate` gives the same mix and the same timeline."""
    for source_rate, run in groupby(blocks, lambda block: block.sample_rate):
        waveforms = mix_channels((block.samples for block in run), source_rate)
        if source_rate == sample_rate:
            yield from waveforms
            continue
        resampler = av.AudioResampler("flt", rate=sample_rate, frame_size=BLOCK_DURATION * sample_rate)
        for frame in chain((build_frame(waveform, source_rate) for waveform in waveforms), [None]):
            yield from (block.to_ndarray()[0] for block in resampler.resample(frame))


def build_frame(waveform: NDArray[np.float32], sample_rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(waveform[np.newaxis], "flt", "mono")
    frame.sample_rate = sample_rate
    return frame


def read_audio_blocks(
    path: Path | str, sample_rate: int = SAMPLE_RATE, start: float = 0.0
) -> Iterator[NDArray[np.float32]]:
    """Yield consecutive mono blocks from `start` seconds on, in constant memory."""
    # Seeking is inexact in many formats, so the samples before `start` are decoded and discarded.
    skip_count = round(start * sample_rate)
    for block in convert_to_mono(read_channel_blocks(path), sample_rate):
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
            header = read_wav_header(file)
            file.seek(0)
            if header and header.is_big_endian and header.demuxer_name:
                options |= {"sample_rate": str(header.sample_rate), "ch_layout": f"{header.channel_count}C"}
                reader = SampleReader(file, header)
                container = av.open(reader, "r", header.demuxer_name, container_options=options)
            else:
                container = av.open(file, "r", container_options=options)
            with container:
                if not container.streams.audio:
                    raise AudioError(f"{path}: the file has no audio stream")
                yield container
    except av.FFmpegError as error:
        raise AudioError(f"{path}: not a supported audio or video file ({error.strerror})") from error
    except OSError as error:
        raise AudioError(f"{path}: {error.strerror}") from error


def _decode_frames(
    container: InputContainer, path: Path | str, on_damage: DamageCallback | None
) -> Iterator[av.AudioFrame]:
    """Yield the first audio stream's frames, with silence for lost packets so that times do not drift."""
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise AudioError(f"{path}: the audio codec is not supported")
    lead_duration = 0.0
    if container.streams.video and stream.start_time and stream.time_base:
        # In a video, the audio stream may start after the picture.
        lead_duration = max(
            float(stream.start_time * stream.time_base) - (container.start_time or 0) / 1e6, 0
        )
    position, missing_duration, min_gap = 0.0, 0.0, MIN_GAP_DURATION
    clock_offset = None  # A frame's timestamp minus its position.
    for packet in _demux_packets(container):
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            missing_duration += float((packet.duration or 0) * (packet.time_base or 0)) if packet else 0.0
            continue
        for frame in frames:
            if frame.sample_rate not in SAMPLE_RATES:
                raise AudioError(f"{path}: sample_rate={frame.sample_rate} is not from 1 to 768 kHz")
            if (time := frame.time) is not None:
                expected_position = position + lead_duration + missing_duration
                if (
                    clock_offset is None
                    or not -1 < time - clock_offset - expected_position < MAX_GAP_DURATION
                ):
                    clock_offset = time - expected_position
                elif (gap := time - clock_offset - expected_position) > min_gap:
                    missing_duration, min_gap = missing_duration + gap, MIN_LATER_GAP_DURATION
            if missing_duration and on_damage:
                on_damage(position + lead_duration, position + lead_duration + missing_duration)
            yield from _generate_silence(lead_duration + missing_duration, frame)
            position += lead_duration + missing_duration + frame.samples / frame.sample_rate
            lead_duration = missing_duration = 0.0
            yield frame
    if not position:
        raise AudioError(f"{path}: the file has no decodable audio")


def _get_frame_format(frame: av.AudioFrame) -> tuple[int, int, str, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.layout.name, frame.format.name


def _demux_packets(container: InputContainer) -> Iterator[av.Packet | None]:
    """Continue after a damaged part of the container. A final None flushes the decoder."""
    error_count = 0
    while error_count < MAX_DEMUX_ERROR_COUNT:
        try:
            for packet in container.demux(container.streams.audio[0]):
                error_count = 0
                yield packet
            return
        except av.FFmpegError:
            error_count += 1
    yield None


def _generate_silence(duration: float, template: av.AudioFrame) -> Iterator[av.AudioFrame]:
    rate = template.sample_rate
    for sample_count in range(round(duration * rate), 0, -rate):
        frame = av.AudioFrame(template.format.name, template.layout, min(sample_count, rate))
        frame.sample_rate = rate
        for plane in frame.planes:
            plane.update((b"\x80" if template.format.name.startswith("u8") else b"\0") * plane.buffer_size)
        yield frame
