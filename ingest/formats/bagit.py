"""Validates and writes BagIt bags (RFC 8493). The `bagit` package publishes no wheel."""

import hashlib
import os
import re
import shutil
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath, PureWindowsPath

from ingest.errors import BagError
from ingest.formats.zip_files import ZIP_ERRORS, check_expansion

DECLARATION_NAME = "bagit.txt"
PAYLOAD_DIRECTORY = "data"
ALGORITHMS = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
BLOCK_SIZE = 1 << 20
MAX_TAG_FILE_BYTES = 500_000_000
MAX_MEMBER_COUNT = 1_000_000
# Audio compresses little and text about tenfold. Small archives may exceed the ratio, as silence does.
MAX_EXPANSION_RATIO = 100
MIN_EXPANSION_LIMIT = 1_000_000_000
MAX_LISTED_PROBLEMS = 10
# File managers add these to any directory that a person opens.
IGNORED_NAMES = (".DS_Store", "Thumbs.db", "desktop.ini")
MANIFEST_LINE = re.compile(r"([0-9a-fA-F]+)[ \t]+\*?(.+)")
PERCENT_ESCAPES = {"%0A": "\n", "%0D": "\r", "%25": "%"}

Checksums = dict[str, dict[str, str]]  # Digests by path in the bag, then by algorithm.


def validate_bag(root: Path, on_progress: Callable[[int], None] = lambda byte_count: None) -> list[Path]:
    """Return the payload files of a complete and valid bag. Raise BagError, which names the faulty files."""
    files = dict(_walk_files(root))
    if DECLARATION_NAME not in files:
        raise BagError(f"{DECLARATION_NAME} is missing")
    declaration = _read_tags(files[DECLARATION_NAME], "utf-8-sig")
    encoding = declaration.get("tag-file-character-encoding")
    if not encoding or "bagit-version" not in declaration:
        raise BagError(f"{DECLARATION_NAME} lacks BagIt-Version or Tag-File-Character-Encoding")
    checksums = _read_manifests(files, "manifest", encoding)
    algorithms = {algorithm for algorithm in ALGORITHMS if f"manifest-{algorithm}.txt" in files}
    if not algorithms:
        raise BagError(f"there is no payload manifest for any of {', '.join(ALGORITHMS)}")
    payload = {
        name: path
        for name, path in files.items()
        if name.startswith(f"{PAYLOAD_DIRECTORY}/") and (name in checksums or path.name not in IGNORED_NAMES)
    }
    # Before version 1.0, one manifest sufficed to list a file.
    required_count = 1 if declaration["bagit-version"].startswith("0.") else len(algorithms)
    problems = [
        f"{name} is not in the manifest" for name in payload if len(checksums.get(name, ())) < required_count
    ]
    for name, digests in _read_manifests(files, "tagmanifest", encoding).items():
        checksums[name] |= digests
    problems += [f"{name} is in the manifest but is missing" for name in checksums if name not in files]
    _raise_problems(problems)
    for name, digests in checksums.items():
        actual = compute_digests(files[name], list(digests), on_progress)
        if algorithm := next((key for key in digests if digests[key] != actual[key]), None):
            problems.append(
                f"{name} has the wrong checksum: "
                f"its {algorithm} is {actual[algorithm]}, not {digests[algorithm]}"
            )
    expected_size = (
        _read_tags(files["bag-info.txt"], encoding).get("payload-oxum") if "bag-info.txt" in files else None
    )
    actual_size = f"{sum(path.stat().st_size for path in payload.values())}.{len(payload)}"
    if expected_size and expected_size != actual_size:
        problems.append(f"Payload-Oxum is {expected_size} (bytes.files), and the payload has {actual_size}")
    _raise_problems(problems)
    return list(payload.values())


def compute_digests(path: Path, algorithms: list[str], on_progress: Callable[[int], None]) -> dict[str, str]:
    """Read the file once. `on_progress` receives the size of each block."""
    hashes = {name: hashlib.new(name, usedforsecurity=False) for name in algorithms}
    with path.open("rb") as file:
        while block := file.read(BLOCK_SIZE):
            for item in hashes.values():
                item.update(block)
            on_progress(len(block))
    return {name: item.hexdigest() for name, item in hashes.items()}


def write_tag_files(root: Path, checksums: Mapping[str, str], information: Mapping[str, str]) -> None:
    """Complete a bag whose payload has these SHA-256 `checksums`, by path in the bag."""
    size = f"{sum((root / name).stat().st_size for name in checksums)}.{len(checksums)}"
    contents = {
        DECLARATION_NAME: "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n",
        "bag-info.txt": "".join(
            f"{key}: {value}\n" for key, value in {**information, "Payload-Oxum": size}.items()
        ),
        "manifest-sha256.txt": _format_manifest(checksums),
    }
    tag_checksums = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in contents.items()}
    for name, text in {**contents, "tagmanifest-sha256.txt": _format_manifest(tag_checksums)}.items():
        (root / name).write_bytes(text.encode())


def extract_bag(archive_path: Path, directory: Path) -> Path:
    """Unpack a ZIP file into `directory`, and return the bag's root."""
    try:
        with zipfile.ZipFile(archive_path) as archive:
            members = archive.infolist()
            if len(members) > MAX_MEMBER_COUNT:
                raise BagError(f"the ZIP archive has more than {MAX_MEMBER_COUNT:,} members")
            max_bytes = max(MAX_EXPANSION_RATIO * archive_path.stat().st_size, MIN_EXPANSION_LIMIT)
            check_expansion(members, max_bytes, BagError)
            if sum(member.file_size for member in members) > shutil.disk_usage(directory).free:
                raise BagError("the disk has too little free space to unpack the ZIP archive")
            names = [PurePosixPath(_check_path(member.filename)) for member in members]
            roots = [name.parent for name in names if name.name == DECLARATION_NAME and len(name.parts) <= 2]
            if len(roots) != 1:
                raise BagError("the ZIP archive does not hold exactly one BagIt bag; unpack it first")
            archive.extractall(directory)
    except ZIP_ERRORS as error:
        raise BagError(f"not a ZIP archive, or a damaged or encrypted one ({error})") from error
    return directory / roots[0]


def _walk_files(root: Path) -> Iterator[tuple[str, Path]]:
    """Only these files are ever opened, so no path in a manifest can reach another."""

    def raise_error(error: OSError) -> None:
        raise error

    resolved_root = root.resolve()
    for directory, directory_names, file_names in os.walk(resolved_root, onerror=raise_error):
        for name in sorted(directory_names + file_names):
            path = Path(directory, name)
            relative_name = unicodedata.normalize("NFC", path.relative_to(resolved_root).as_posix())
            if path.resolve() != path or not (path.is_file() or path.is_dir()):
                raise BagError(f"{relative_name} is a link or a special file")
            if path.is_file():
                yield relative_name, path


def _check_path(name: str) -> str:
    path = PureWindowsPath(name)  # It recognizes both separators, and drives.
    if path.anchor or ".." in path.parts or name.startswith("~"):
        raise BagError(f"the path {name!r} leads outside the bag")
    return name


def _read_lines(path: Path, encoding: str) -> list[str]:
    if path.stat().st_size > MAX_TAG_FILE_BYTES:
        raise BagError(f"{path.name} is larger than {MAX_TAG_FILE_BYTES // 10**6} MB")
    try:
        text = path.read_bytes().decode(encoding)
    except (ValueError, LookupError) as error:
        raise BagError(f"{path.name} is not text in encoding={encoding}") from error
    return [line for line in re.split(r"[\r\n]", text.removeprefix("\ufeff")) if line.strip()]


def _read_tags(path: Path, encoding: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in _read_lines(path, encoding) if not line[0].isspace())
    return {name.strip().lower(): value.strip() for name, _colon, value in pairs}


def _read_manifests(files: Mapping[str, Path], prefix: str, encoding: str) -> Checksums:
    checksums: Checksums = defaultdict(dict)
    for algorithm in ALGORITHMS:
        path = files.get(f"{prefix}-{algorithm}.txt")
        for line in _read_lines(path, encoding) if path else ():
            if not (match := MANIFEST_LINE.fullmatch(line)):
                raise BagError(
                    f"{prefix}-{algorithm}.txt has a line without a checksum and a path: {line[:80]!r}"
                )
            name = unicodedata.normalize("NFC", _check_path(match[2])).removeprefix("./")
            if name not in files:  # Many tools do not escape a percent sign.
                name = re.sub("(?i)%0A|%0D|%25", lambda escape: PERCENT_ESCAPES[escape[0].upper()], name)
            if checksums[name].setdefault(algorithm, match[1].lower()) != match[1].lower():
                raise BagError(f"{name} has two different checksums in {prefix}-{algorithm}.txt")
    return checksums


def _format_manifest(checksums: Mapping[str, str]) -> str:
    escapes = str.maketrans({character: escape for escape, character in PERCENT_ESCAPES.items()})
    return "".join(f"{checksum}  {name.translate(escapes)}\n" for name, checksum in checksums.items())


def _raise_problems(problems: list[str]) -> None:
    if problems:
        remainder = f"; and {len(problems) - MAX_LISTED_PROBLEMS} more" * (
            len(problems) > MAX_LISTED_PROBLEMS
        )
        raise BagError("; ".join(problems[:MAX_LISTED_PROBLEMS]) + remainder)
