"""Limits the expansion of untrusted ZIP archives: Word documents, workbooks and bags."""

import zipfile
import zlib
from collections.abc import Sequence

from ingest.errors import ArchiveError

# What zipfile raises for a damaged or encrypted archive.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def check_expansion(
    members: Sequence[zipfile.ZipInfo], max_bytes: int, error_class: type[ArchiveError]
) -> None:
    """The declared sizes suffice, because zipfile stops reading a member at its declared size."""
    if sum(member.file_size for member in members) > max_bytes:
        raise error_class(f"the file expands to more than {max_bytes // 10**6} MB")
    for member in members:
        # zipfile bounds each read only for these methods.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise error_class(f"ZIP compression method {member.compress_type} is not supported; use Deflate")
