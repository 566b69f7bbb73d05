"""The binary form of a passage's words and roots.

A value is a little-endian uint32 item count, that many fixed-size records, then the items' strings in
UTF-8, separated by NUL. Times are milliseconds and confidences are thousandths.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence

from asr.transcript import Root, Word

ITEM_COUNT = struct.Struct("<I")
WORD_RECORD = struct.Struct("<IIH")  # start, end, confidence
ROOT_RECORD = struct.Struct("<II")  # start, end
SEPARATOR = "\0"


def pack_words(words: Sequence[Word]) -> bytes:
    records = [WORD_RECORD.pack(*_scale_values(word.start, word.end, word.confidence)) for word in words]
    return _pack_items(records, (string for word in words for string in (word.text, " ".join(word.roots))))


def unpack_words(data: bytes) -> tuple[Word, ...]:
    records, strings = _unpack_items(data, WORD_RECORD)
    return tuple(
        Word(start / 1000, end / 1000, text, confidence / 1000, tuple(roots.split()))
        for (start, end, confidence), text, roots in zip(records, strings[::2], strings[1::2], strict=False)
    )


def unpack_word_columns(data: bytes) -> tuple[list[str], list[tuple[int, ...]]]:
    """Return the words' texts, and a tuple each of starts, ends and confidences, in thousandths."""
    records, strings = _unpack_items(data, WORD_RECORD)
    return strings[::2], list(zip(*records, strict=True))


def pack_roots(roots: Sequence[Root]) -> bytes:
    records = [ROOT_RECORD.pack(*_scale_values(root.start, root.end)) for root in roots]
    return _pack_items(records, (root.text for root in roots))


def unpack_roots(data: bytes) -> tuple[Root, ...]:
    records, strings = _unpack_items(data, ROOT_RECORD)
    return tuple(
        Root(start / 1000, end / 1000, text) for (start, end), text in zip(records, strings, strict=False)
    )


def _scale_values(*values: float) -> Iterator[int]:
    return (round(value * 1000) for value in values)


def _pack_items(records: Sequence[bytes], strings: Iterable[str]) -> bytes:
    if not records:
        return b""
    text = SEPARATOR.join(string.replace(SEPARATOR, "") for string in strings)
    return b"".join([ITEM_COUNT.pack(len(records)), *records, text.encode("utf-8")])


def _unpack_items(data: bytes, record: struct.Struct) -> tuple[Iterable[tuple[int, ...]], list[str]]:
    if not data:
        return (), []
    text_offset = ITEM_COUNT.size + ITEM_COUNT.unpack_from(data)[0] * record.size
    strings = str(data[text_offset:], "utf-8").split(SEPARATOR)
    return record.iter_unpack(data[ITEM_COUNT.size : text_offset]), strings
