"""Finds the media files under the paths given to ingest, and pairs each with its transcript."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ingest.formats import TRANSCRIPT_SUFFIXES

# Applies inside directories only. A file that is named explicitly is decoded whatever its suffix.
MEDIA_SUFFIX_PATTERN = (
    r"\.(3g[2ap]|3gpp|aac|ac3|aif[cf]?|amr|ape|asf|au|avi|bwf|caf|dss|dts|dv|flac|flv|gsm|m2?ts|m4[abv]"
    r"|mk[av]|mov|mp[1-4acg]|mpeg|mpga|mxf|og[agv]|opus|ra|rf64|rm|snd|sph|spx|ts|tta|vob|voc|w64|wave?"
    r"|web[am]|wm[av]|wv)"
)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    transcript_paths: tuple[Path, ...] = ()  # Transcripts with the same stem, the preferred one first.


@dataclass(slots=True)
class Discovery:
    sources: list[Source] = field(default_factory=list)
    skipped_paths: list[Path] = field(default_factory=list)  # Files in directories that are not media.
    errors: list[str] = field(default_factory=list)


def discover_sources(paths: Iterable[Path], excluded_directory: Path) -> Discovery:
    """Expand directories recursively, in name order, without hidden files and `excluded_directory`."""
    discovery = Discovery()
    media_paths: list[Path] = []
    other_paths: list[Path] = []
    for path in paths:
        if path.is_dir():
            files = list(_walk_directory(path, excluded_directory, discovery.errors))
            media_files = [file for file in files if _is_media(file)]
            if not media_files:
                discovery.errors.append(f"{path}: the directory has no audio or video file")
            media_paths += media_files
            other_paths += [file for file in files if not _is_media(file)]
        else:
            media_paths.append(path)

    siblings = {parent: _group_by_stem(parent) for parent in {path.parent for path in media_paths}}
    sources = [_pair_source(path, siblings[path.parent]) for path in dict.fromkeys(media_paths)]
    # A shell wildcard names the transcripts too; they are not recordings.
    paired_paths = {path for source in sources for path in source.transcript_paths}
    discovery.sources = [source for source in sources if source.path not in paired_paths]
    discovery.skipped_paths = [path for path in dict.fromkeys(other_paths) if path not in paired_paths]
    return discovery


def _walk_directory(root: Path, excluded_directory: Path, errors: list[str]) -> Iterator[Path]:
    def record_error(error: OSError) -> None:
        errors.append(f"{error.filename}: {error.strerror}")

    visited_directories = {excluded_directory.resolve()}
    for directory, subdirectory_names, file_names in os.walk(root, onerror=record_error, followlinks=True):
        resolved_directory = Path(directory).resolve()
        if resolved_directory in visited_directories:
            subdirectory_names.clear()
            continue
        visited_directories.add(resolved_directory)
        subdirectory_names[:] = sorted(name for name in subdirectory_names if not name.startswith("."))
        yield from (Path(directory, name) for name in sorted(file_names) if not name.startswith("."))


def _is_media(path: Path) -> bool:
    return re.fullmatch(MEDIA_SUFFIX_PATTERN, path.suffix.lower()) is not None


def _normalize_stem(path: Path) -> str:
    """Ignore letter case and Unicode composition, as the file systems of Windows and macOS do."""
    return unicodedata.normalize("NFC", path.stem).casefold()


def _group_by_stem(directory: Path) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in sorted(directory.glob("*")):
        groups[_normalize_stem(path)].append(path)
    return groups


def _pair_source(path: Path, siblings: dict[str, list[Path]]) -> Source:
    if path.suffix.lower() in TRANSCRIPT_SUFFIXES:
        return Source(path)
    candidates = siblings.get(_normalize_stem(path), [])
    # When two recordings differ only in letter case, each takes its own transcript.
    other_stems = {file.stem for file in candidates if _is_media(file)} - {path.stem}
    candidates = [file for file in candidates if file.stem not in other_stems and file.is_file()]
    return Source(
        path,
        tuple(file for suffix in TRANSCRIPT_SUFFIXES for file in candidates if file.suffix.lower() == suffix),
    )
