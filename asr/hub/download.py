"""Resumable download of a snapshot's parts from the model hub, verified by checksum."""

import hashlib
import os
import sys
from pathlib import Path

import httpx
from tqdm import tqdm

from asr.errors import ModelError
from asr.hub.snapshot import Part, Snapshot

DEFAULT_ENDPOINT = "https://huggingface.co"
TIMEOUT = httpx.Timeout(120, connect=15)
# A range of a compressed response would not be a range of the file.
HEADERS = {"Accept-Encoding": "identity"}
# Consecutive requests that deliver no byte before the download fails.
MAX_FAILED_REQUEST_COUNT = 3


def download_snapshot(snapshot: Snapshot) -> None:
    """Download the missing parts. A part has its final name only after its checksum has matched."""
    missing_parts = [part for part in snapshot.parts if not snapshot.get_part_path(part).exists()]
    if not missing_parts:
        return
    total_size = sum(part.size for part in snapshot.parts)
    remaining_size = sum(part.size - _get_partial_size(snapshot, part) for part in missing_parts)
    print(
        f"Downloading the speech model {snapshot.repository} once: "
        f"{remaining_size / 1e6:,.0f} MB of {total_size / 1e6:,.0f} MB, into {snapshot.directory}",
        file=sys.stderr,
    )
    initial_size = total_size - remaining_size
    with (
        httpx.Client(follow_redirects=True, timeout=TIMEOUT, headers=HEADERS) as client,
        tqdm(
            desc="Model",
            total=total_size,
            initial=initial_size,
            unit="B",
            unit_scale=True,
            mininterval=0.2 if sys.stderr.isatty() else 10,
        ) as progress,
    ):
        for part in missing_parts:
            _download_part(client, snapshot, part, progress)
            _verify_part(snapshot, part)


def _download_part(client: httpx.Client, snapshot: Snapshot, part: Part, progress: tqdm) -> None:
    endpoint = os.environ.get("HF_ENDPOINT", DEFAULT_ENDPOINT).rstrip("/")
    url = f"{endpoint}/{snapshot.repository}/resolve/{snapshot.revision}/{part.filename}"
    failed_count = 0
    while (size := _get_partial_size(snapshot, part)) < part.size:
        cause, start = "the response is empty", part.start + size
        try:
            with client.stream("GET", url, headers={"Range": f"bytes={start}-{part.end - 1}"}) as response:
                # A server may ignore a range that covers the whole file.
                is_whole_file = response.headers.get("Content-Length") == str(part.end) and not start
                if response.status_code == httpx.codes.PARTIAL_CONTENT or (
                    response.is_success and is_whole_file
                ):
                    with _get_partial_path(snapshot, part).open("ab") as file:
                        for chunk in response.iter_bytes():
                            progress.update(file.write(chunk))
                        file.flush()
                        os.fsync(file.fileno())
                else:
                    cause = f"HTTP status {response.status_code} instead of 206"
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
        failed_count = 0 if _get_partial_size(snapshot, part) > size else failed_count + 1
        if failed_count == MAX_FAILED_REQUEST_COUNT:
            raise ModelError(
                f"Cannot download the speech model from {url}: {cause}. Run `{_get_command(snapshot)}` to "
                f"resume, or copy the directory {snapshot.directory} from a machine that has it."
            )


def _verify_part(snapshot: Snapshot, part: Part) -> None:
    partial_path = _get_partial_path(snapshot, part)
    with partial_path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    if checksum != part.sha256:
        partial_path.unlink()
        raise ModelError(
            f"The part {snapshot.repository}/{part.name} has SHA-256 {checksum}, expected {part.sha256}. "
            f"It was deleted; run `{_get_command(snapshot)}` to download it again."
        )
    partial_path.replace(snapshot.get_part_path(part))


def _get_command(snapshot: Snapshot) -> str:
    return f"raadi model download {snapshot.download_argument}".rstrip()


def _get_partial_path(snapshot: Snapshot, part: Part) -> Path:
    return snapshot.get_part_path(part).with_suffix(".partial")


def _get_partial_size(snapshot: Snapshot, part: Part) -> int:
    path = _get_partial_path(snapshot, part)
    return path.stat().st_size if path.exists() else 0
