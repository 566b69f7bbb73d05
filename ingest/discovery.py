"""Finds the media files under the paths given to ingest, groups sides and pairs transcripts."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ingest.formats import TRANSCRIPT_SUFFIXES
from ingest.sides import parse_side

# Applies inside directories only. A file that is named explicitly is decoded whatever its suffix.
MEDIA_SUFFIX_PATTERN = (
    r"\.(3g[2ap]|3gpp|aac|ac3|aif[cf]?|amr|ape|asf|au|avi|bwf|caf|dss|dts|dv|flac|flv|gsm|m2?ts|m4[abv]"
    r"|mk[av]|mov|mp[1-4acg]|mpeg|mpga|mxf|og[agv]|opus|ra|rf64|rm|snd|sph|spx|ts|tta|vob|voc|w64|wave?"
    r"|web[am]|wm[av]|wv)"
)
LANGUAGE_TAG_PATTERN = r"\.[a-z]{2,3}(-\w+)?$"  # As in tape.fr.vtt.
BAG_DECLARATION_NAME = "bagit.txt"
MAX_BARE_SIDE_NUMBER = 2  # A, B and C without a word for "side" may as well be three interviews.


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    transcript_paths: tuple[Path, ...] = ()  # Transcripts with the same stem, the preferred one first.
    side_number: int | None = None
    companion_paths: tuple[Path, ...] = ()  # Transcripts with the same stem and a language tag.


@dataclass(frozen=True, slots=True)
class SourceGroup:
    """The ordered files of one recording. The group's own transcripts cover all its sides."""

    name: str
    sources: tuple[Source, ...]
    transcript_paths: tuple[Path, ...] = ()
    companion_paths: tuple[Path, ...] = ()

    def list_paths(self) -> list[Path]:
        parts: list[Source | SourceGroup] = [*self.sources, self]
        text_paths = [path for part in parts for path in (*part.transcript_paths, *part.companion_paths)]
        return [source.path for source in self.sources] + text_paths


@dataclass(slots=True)
class Discovery:
    groups: list[SourceGroup] = field(default_factory=list)
    bag_paths: list[Path] = field(default_factory=list)  # Directories with a bagit.txt, and named ZIP files.
    skipped_paths: list[Path] = field(default_factory=list)  # Files in directories that are not media.
    errors: list[str] = field(default_factory=list)


def discover_sources(paths: Iterable[Path], excluded_directory: Path) -> Discovery:
    """Expand directories recursively, in name order, without hidden files and `excluded_directory`."""
    discovery = Discovery()
    media_paths: list[Path] = []
    other_paths: list[Path] = []
    for path in paths:
        if path.is_dir():
            bag_count = len(discovery.bag_paths)
            files = list(walk_directory(path, excluded_directory, discovery.errors, discovery.bag_paths))
            media_files = [file for file in files if is_media(file)]
            if not media_files and len(discovery.bag_paths) == bag_count:
                discovery.errors.append(f"{path}: the directory has no audio or video file")
            media_paths += media_files
            other_paths += [file for file in files if not is_media(file)]
        elif path.suffix.lower() == ".zip":
            discovery.bag_paths.append(path)
        else:
            media_paths.append(path)

    groups = _group_sides(list(dict.fromkeys(media_paths)), cache(_DirectoryListing))
    # A shell wildcard names the transcripts too; they are not recordings.
    paired_paths = {path for group in groups for path in group.list_paths()[len(group.sources) :]}
    discovery.groups = [group for group in groups if group.sources[0].path not in paired_paths]
    discovery.skipped_paths = [path for path in dict.fromkeys(other_paths) if path not in paired_paths]
    return discovery


def walk_directory(
    root: Path, excluded_directory: Path, errors: list[str], bag_paths: list[Path] | None = None
) -> Iterator[Path]:
    """Yield the files under `root`. With `bag_paths`, a bag is appended to it and not entered."""

    def record_error(error: OSError) -> None:
        errors.append(f"{error.filename}: {error.strerror}")

    visited_directories = {excluded_directory.resolve()}
    for directory, subdirectory_names, file_names in os.walk(root, onerror=record_error, followlinks=True):
        resolved_directory = Path(directory).resolve()
        if resolved_directory in visited_directories:
            subdirectory_names.clear()
            continue
        visited_directories.add(resolved_directory)
        if bag_paths is not None and BAG_DECLARATION_NAME in file_names:
            bag_paths.append(Path(directory))
            subdirectory_names.clear()
            continue
        subdirectory_names[:] = sorted(name for name in subdirectory_names if not name.startswith("."))
        yield from (Path(directory, name) for name in sorted(file_names) if not name.startswith("."))


def is_media(path: Path) -> bool:
    return re.fullmatch(MEDIA_SUFFIX_PATTERN, path.suffix.lower()) is not None


def normalize_name(name: str) -> str:
    """Ignore letter case and Unicode composition, as the file systems of Windows and macOS do."""
    return unicodedata.normalize("NFC", name).casefold()


class _DirectoryListing:
    """A directory's files by normalized stem."""

    def __init__(self, directory: Path) -> None:
        self._files: dict[str, list[Path]] = defaultdict(list)
        self._tagged_files: dict[str, list[Path]] = defaultdict(list)
        self._ambiguous_bases = set()
        for path in sorted(directory.glob("*")):
            stem = normalize_name(path.stem)
            self._files[stem].append(path)
            if path.suffix.lower() in TRANSCRIPT_SUFFIXES and (tag := re.search(LANGUAGE_TAG_PATTERN, stem)):
                self._tagged_files[stem[: tag.start()]].append(path)
            side = parse_side(path.stem) if is_media(path) else None
            if side and not side.is_explicit and side.number > MAX_BARE_SIDE_NUMBER:
                self._ambiguous_bases.add(normalize_name(side.base))

    def find_side(self, path: Path) -> tuple[str, int | None]:
        """Return the name of the file's recording, and its side number if that is unambiguous."""
        side = parse_side(path.stem) if is_media(path) else None
        if side is None or (not side.is_explicit and normalize_name(side.base) in self._ambiguous_bases):
            return path.stem, None
        return side.base or path.resolve().parent.name, side.number

    def has_media(self, stem: str) -> bool:
        return any(map(is_media, self._files.get(normalize_name(stem), [])))

    def list_transcripts(self, stem: str) -> tuple[Path, ...]:
        candidates = self._files.get(normalize_name(stem), [])
        # When two recordings differ only in letter case, each takes its own transcript.
        other_stems = {file.stem for file in candidates if is_media(file)} - {stem}
        candidates = [file for file in candidates if file.stem not in other_stems and file.is_file()]
        return tuple(
            file for suffix in TRANSCRIPT_SUFFIXES for file in candidates if file.suffix.lower() == suffix
        )

    def list_companions(self, stem: str) -> tuple[Path, ...]:
        candidates = self._tagged_files.get(normalize_name(stem), [])
        return tuple(file for file in candidates if not self.has_media(file.stem) and file.is_file())


def _group_sides(paths: list[Path], get_listing: Callable[[Path], _DirectoryListing]) -> list[SourceGroup]:
    candidates: dict[object, list[tuple[str, Source]]] = defaultdict(list)
    for path in paths:
        listing = get_listing(path.parent)
        name, side_number = listing.find_side(path)
        source = Source(path)
        if path.suffix.lower() not in TRANSCRIPT_SUFFIXES:
            source = Source(
                path, listing.list_transcripts(path.stem), side_number, listing.list_companions(path.stem)
            )
        candidates[(path.parent, normalize_name(name)) if side_number else path].append((name, source))
    return [
        _build_group(members[0][0], sources, get_listing(sources[0].path.parent))
        for members in candidates.values()
        for sources in _separate_versions([source for _name, source in members])
    ]


def _separate_versions(sources: list[Source]) -> list[list[Source]]:
    """Split files that repeat a side number, such as a WAV and an MP3 version of each side."""
    if len({source.side_number for source in sources}) == len(sources):
        return [sources]
    by_suffix = defaultdict(list)
    for source in sources:
        by_suffix[source.path.suffix.lower()].append(source)
    if len(by_suffix) == 1:
        return [[replace(source, side_number=None)] for source in sources]
    return [version for same_suffix in by_suffix.values() for version in _separate_versions(same_suffix)]


def _build_group(name: str, sources: list[Source], listing: _DirectoryListing) -> SourceGroup:
    sources = sorted(sources, key=lambda source: source.side_number or 0)
    if sources[0].side_number is None:
        return SourceGroup(sources[0].path.stem, tuple(sources))
    # The times of a transcript of the whole tape are right only if no earlier side is missing.
    if sources[-1].side_number != len(sources) or listing.has_media(name):
        return SourceGroup(name, tuple(sources))
    return SourceGroup(name, tuple(sources), listing.list_transcripts(name), listing.list_companions(name))
