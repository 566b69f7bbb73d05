"""Resumable download of a checkpoint's parts from the model hub, verified by checksum."""

import hashlib
import os
import sys
from pathlib import Path

import httpx
from tqdm import tqdm

from asr.encoder.checkpoint import Checkpoint, Part
from asr.errors import ModelError

DEFAULT_ENDPOINT = "https://huggingface.co"
TIMEOUT = httpx.Timeout(120, connect=15)
# Consecutive requests that deliver no byte before the download fails.
MAX_FAILED_REQUEST_COUNT = 3


def download_checkpoint(checkpoint: Checkpoint) -> None:
    """Download the missing parts. A part has its final name only after its checksum has matched."""
    missing_parts = [part for part in checkpoint.parts if not checkpoint.get_part_path(part).exists()]
    if not missing_parts:
        return
    endpoint = os.environ.get("HF_ENDPOINT", DEFAULT_ENDPOINT).rstrip("/")
    url = f"{endpoint}/{checkpoint.repository}/resolve/{checkpoint.revision}/model.safetensors"
    total_size = sum(part.size for part in checkpoint.parts)
    remaining_size = sum(part.size - _get_partial_size(checkpoint, part) for part in missing_parts)
    print(
        f"Downloading the speech encoder {checkpoint.repository} once: "
        f"{remaining_size / 1e6:,.0f} MB of {total_size / 1e6:,.0f} MB, into {checkpoint.directory}",
        file=sys.stderr,
    )
    initial_size = total_size - remaining_size
    with (
        httpx.Client(follow_redirects=True, timeout=TIMEOUT) as client,
        tqdm(
            desc="Encoder",
            total=total_size,
            initial=initial_size,
            unit="B",
            unit_scale=True,
            mininterval=0.2 if sys.stderr.isatty() else 10,
        ) as progress,
    ):
        for part in missing_parts:
            _download_part(client, url, checkpoint, part, progress)
            _verify_part(checkpoint, part)


def _download_part(
    client: httpx.Client, url: str, checkpoint: Checkpoint, part: Part, progress: tqdm
) -> None:
    failed_count = 0
    while (size := _get_partial_size(checkpoint, part)) < part.size:
        cause = "the response is empty"
        try:
            with client.stream(
                "GET", url, headers={"Range": f"bytes={part.start + size}-{part.end - 1}"}
            ) as response:
                if response.status_code == httpx.codes.PARTIAL_CONTENT:
                    with _get_partial_path(checkpoint, part).open("ab") as file:
                        for chunk in response.iter_bytes():
                            progress.update(file.write(chunk))
                        file.flush()
                        os.fsync(file.fileno())
                else:
                    cause = f"HTTP status {response.status_code} instead of 206"
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
        failed_count = 0 if _get_partial_size(checkpoint, part) > size else failed_count + 1
        if failed_count == MAX_FAILED_REQUEST_COUNT:
            raise ModelError(
                f"Cannot download the speech encoder from {url}: {cause}. Run `raadi model download` to "
                f"resume, or copy the directory {checkpoint.directory} from a machine that has it."
            )


def _verify_part(checkpoint: Checkpoint, part: Part) -> None:
    partial_path = _get_partial_path(checkpoint, part)
    with partial_path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    if checksum != part.sha256:
        partial_path.unlink()
        raise ModelError(
            f"The encoder part {part.name} has SHA-256 {checksum}, expected {part.sha256}. "
            "It was deleted; run `raadi model download` to download it again."
        )
    partial_path.replace(checkpoint.get_part_path(part))


def _get_partial_path(checkpoint: Checkpoint, part: Part) -> Path:
    return checkpoint.get_part_path(part).with_suffix(".partial")


def _get_partial_size(checkpoint: Checkpoint, part: Part) -> int:
    path = _get_partial_path(checkpoint, part)
    return path.stat().st_size if path.exists() else 0
