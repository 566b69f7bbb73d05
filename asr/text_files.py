"""Decoding users' text files, whatever encoding they were saved in."""

import chardet

# Unicode, the Windows code pages for Western European languages and for Arabic, and GB2312's superset.
ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1256",
    "gb18030",
]


def decode_text(content: bytes) -> str:
    """Raise UnicodeDecodeError if `content` is not text in one of ENCODINGS."""
    detection = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content) + 1)
    return content.decode(detection["encoding"] or "utf-8")
