"""Collects a file's quality findings while it is decoded, from its own samples and channels."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from asr.audio import BLOCK_DURATION, AudioInfo, ChannelBlock
from ingest.quality import levels, spectra
from ingest.quality.findings import Finding, FindingKind, merge_findings

FULL_SCALE = 0.99
MIN_CLIPPED_LENGTH = 3  # Consecutive samples.
# A signal that was clipped and then attenuated has flat runs at its peak, each entered by a step.
MIN_FLAT_PEAK, MIN_FLAT_STEP, MIN_FLAT_RUN_COUNT = 0.05, 0.01, 10

MIN_CHANNEL_LEVEL, MIN_DEAD_CHANNEL_DEPTH = -65, 30  # Decibels.
MAX_INVERTED_CORRELATION = -0.5
# A shorter span is a held note, or one of two microphones while its speaker listens.
MIN_LASTING_DURATION = {FindingKind.HUM: 20, FindingKind.DEAD_CHANNEL: 120, FindingKind.INVERTED_CHANNEL: 20}
MIN_BANDWIDTH = 4500
# These formats declare no length, or one that may be estimated from the bit rate or cover a video stream.
ESTIMATED_FORMATS = ("mp3", "aac", "ac3", "amr", "asf", "flv", "matroska,webm", "mpeg", "mpegts", "rm")
MAX_FINDING_COUNT = 200  # Per kind. Beyond it, neighbors are joined.


class QualityAnalyzer:
    def __init__(self, audio: AudioInfo) -> None:
        self._audio = audio
        self._position = 0.0
        self._events: list[Finding] = []
        self._block_findings: list[Finding] = []
        self._levels = bytearray()
        self._spectrum = np.zeros(spectra.SPECTRUM_SIZE)

    def add_damage(self, start: float, end: float) -> None:
        self._events.append(Finding(FindingKind.DAMAGE, start, end))

    def add_block(self, block: ChannelBlock) -> None:
        start, end = self._position, self._position + block.samples.shape[1] / block.sample_rate
        self._position = end
        self._add_levels(block)
        self._spectrum += spectra.measure_spectrum(block)
        for channel in block.samples:
            if len(runs := _find_clipped_runs(channel) / block.sample_rate + start):
                # Splitting at gaps first bounds the work for a signal that clips in every period.
                groups = np.split(runs, np.flatnonzero(runs[1:, 0] - runs[:-1, 1] > 1) + 1)
                self._events += [Finding(FindingKind.CLIPPING, g[0, 0], g[-1, 1]) for g in groups]
        if frequency := spectra.detect_hum(block):
            self._block_findings.append(Finding(FindingKind.HUM, start, end, frequency))
        self._block_findings += [Finding(kind, start, end, n) for kind, n in _compare_channels(block.samples)]

    def list_findings(self) -> list[Finding]:
        """Return the findings in order of start time."""
        duration, file_levels = self._position, np.frombuffer(bytes(self._levels), np.int8)
        damage = merge_findings((f for f in self._events if f.kind == FindingKind.DAMAGE), 1.0)
        findings = merge_findings(self._events, 1.0) + levels.find_silences(file_levels)
        findings += [
            dropout
            for dropout in levels.find_dropouts(file_levels)
            if not any(span.start < dropout.end and dropout.start < span.end for span in damage)
        ]
        findings += [
            finding
            for finding in merge_findings(self._block_findings, 1.5 * BLOCK_DURATION)
            if finding.end - finding.start
            >= min(MIN_LASTING_DURATION[FindingKind(finding.kind)], duration / 2)
        ]
        is_audible = file_levels.max(initial=levels.DIGITAL_SILENCE) > levels.ALWAYS_SILENT_LEVEL
        if (
            is_audible
            and duration >= 1
            and (value := spectra.measure_bandwidth(self._spectrum)) < MIN_BANDWIDTH
        ):
            findings.append(Finding(FindingKind.LOW_BANDWIDTH, 0.0, duration, value))
        tolerance = 0.1 * duration + 2 if self._audio.format_name in ESTIMATED_FORMATS else min(duration, 0.5)
        if self._audio.duration > duration + tolerance:
            findings.append(Finding(FindingKind.TRUNCATION, duration, duration, self._audio.duration))
        rounded = (replace(f, start=round(float(f.start), 3), end=round(float(f.end), 3)) for f in findings)
        return sorted(_limit_findings(list(rounded)), key=lambda finding: finding.start)

    def _add_levels(self, block: ChannelBlock) -> None:
        """Append the loudest channel's variance per 10 ms, which is not a whole sample count at 22,050 Hz."""
        sample_count = block.samples.shape[1]
        count = min(round(self._position * levels.LEVEL_RATE) - len(self._levels), sample_count)
        if count > 0:
            frames = block.samples
            if sample_count % count:
                starts = np.arange(count) * sample_count // count
                frames = block.samples[:, starts[:, np.newaxis] + np.arange(sample_count // count)]
            frames = frames.reshape(len(frames), count, -1)
            # Subtracting each frame's mean keeps a DC offset from hiding a silence.
            means = np.einsum("cfs->cf", frames) / frames.shape[2]
            powers = np.einsum("cfs,cfs->cf", frames, frames) / frames.shape[2] - means**2
            decibels = levels.convert_to_decibels(np.maximum(powers.max(axis=0), 0))
            self._levels += np.rint(decibels).astype(np.int8).tobytes()


def _find_clipped_runs(channel: NDArray[np.float32]) -> NDArray[np.int64]:
    magnitudes = np.abs(channel)
    peak = magnitudes.max()
    if peak < MIN_FLAT_PEAK:
        return np.zeros((0, 2), np.int64)
    runs = levels.find_runs(magnitudes >= min(peak, FULL_SCALE))
    runs = runs[runs[:, 1] - runs[:, 0] >= MIN_CLIPPED_LENGTH]
    if peak >= FULL_SCALE:
        return runs
    step_count = np.count_nonzero(magnitudes[runs[:, 0] - 1] < (1 - MIN_FLAT_STEP) * peak)
    return runs if step_count >= MIN_FLAT_RUN_COUNT else runs[:0]


def _compare_channels(samples: NDArray[np.float32]) -> list[tuple[FindingKind, int]]:
    """Return each faulty channel's number. Polarity is relative to the first live channel."""
    if len(samples) < 2:
        return []
    means = samples.mean(axis=1)
    covariance = samples @ samples.T / samples.shape[1] - np.outer(means, means)
    powers = np.maximum(covariance.diagonal(), 0)
    channel_levels = levels.convert_to_decibels(powers)
    if channel_levels.max() < MIN_CHANNEL_LEVEL:
        return []
    is_dead = channel_levels < channel_levels.max() - MIN_DEAD_CHANNEL_DEPTH
    first = is_dead.argmin()
    is_inverted = ~is_dead & (covariance[first] < MAX_INVERTED_CORRELATION * np.sqrt(powers[first] * powers))
    masks = {FindingKind.DEAD_CHANNEL: is_dead, FindingKind.INVERTED_CHANNEL: is_inverted}
    return [(kind, index + 1) for kind, mask in masks.items() for index in np.flatnonzero(mask).tolist()]


def _limit_findings(findings: list[Finding]) -> list[Finding]:
    limited = []
    for kind in dict.fromkeys(finding.kind for finding in findings):
        group, max_gap = [finding for finding in findings if finding.kind == kind], 2.0
        while len(group) > MAX_FINDING_COUNT and max_gap < 1e6:
            group, max_gap = merge_findings(group, max_gap), 2 * max_gap
        limited += group
    return limited
