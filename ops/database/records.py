"""Zeroing the bytes of Neo4j's property files that belong to no value.

Neo4j marks a deleted record as free and leaves its bytes, and a shorter value that takes the record
leaves their tail. No byte that Neo4j reads is changed, so this can stop anywhere.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

_PROPERTIES = "neostore.propertystore.db"
_CHAINS = (f"{_PROPERTIES}.strings", f"{_PROPERTIES}.arrays")
_PAGE, _PAGES_AT_ONCE = 8192, 1024
# A long value is a chain of records, each with a header and then 120 bytes of the value.
_CHAINED, _CHAINED_HEADER, _IN_USE = 128, 8, 1 << 28
# Short values are inside the property records: four 8-byte words, ended by a zero word.
_PROPERTY, _PROPERTY_HEADER, _WORDS = 41, 9, 4
_LONG, _DOUBLE, _SHORT_STRING, _SHORT_ARRAY, _TEMPORAL = 6, 8, 11, 12, 14
_ONE_WORD_TYPES, _DATE_TIME = (1, 2, 3, 4, 5, 7, 9, 10), 5
_BITS_A_LETTER = np.array([8, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 4, 4, *[64] * 19])


def is_known(store: Path, its_format: str) -> bool:
    """Whether its files are laid out as this module expects."""
    sizes = {int(np.fromfile(store / name, ">i4", 1)[0]) for name in _CHAINS}
    return its_format == "record-aligned-1.1" and sizes == {_CHAINED}


def zero_unused(store: Path) -> None:
    """Neo4j must not be running."""
    _zero(store / _PROPERTIES, _PROPERTY, _unused_of_properties)
    for name in _CHAINS:
        _zero(store / name, _CHAINED, _unused_of_chained)


def _zero(file: Path, size: int, unused_of: Callable[[Bytes], Mask]) -> None:
    if not (count := file.stat().st_size // _PAGE):
        return
    pages = np.memmap(file, np.uint8, "r+", shape=(count, _PAGE))
    for first in range(0, count, _PAGES_AT_ONCE):
        part = pages[first : first + _PAGES_AT_ONCE, : _PAGE - _PAGE % size]
        stale = unused_of(part.reshape(-1, size)).reshape(part.shape) & (part != 0)
        part[stale] = 0
    pages.flush()


def _unused_of_chained(records: Bytes) -> Mask:
    header = records[:, :4].copy().view(">u4")
    used = np.where(header & _IN_USE, header & 0xFFFFFF, 0)
    return np.arange(_CHAINED) >= _CHAINED_HEADER + used


def _unused_of_properties(records: Bytes) -> Mask:
    words = records[:, _PROPERTY_HEADER:].copy().view(">i8").astype(np.int64)
    used = np.zeros(len(records), np.int64)
    for at in range(_WORDS):
        used += np.where(used == at, _length(words[:, at]), 0)
    return np.arange(_PROPERTY) >= _PROPERTY_HEADER + 8 * used[:, None]


def _length(word: NDArray[np.int64]) -> NDArray[np.int64]:
    """In words, of the value that begins with this one. An unknown kind fills its record."""
    kind = word >> 24 & 0xF
    letters = (word >> 33 & 0x3F) * _BITS_A_LETTER[word >> 28 & 0x1F]
    items = (word >> 32 & 0x3F) * np.where(word >> 38 & 0x3F, word >> 38 & 0x3F, 64)
    lengths = (
        (word == 0, 0),
        (np.isin(kind, _ONE_WORD_TYPES), 1),
        (kind == _LONG, 2 - (word >> 28 & 1)),
        (kind == _DOUBLE, 2),
        (kind == _SHORT_STRING, (39 + letters + 63) // 64),
        (kind == _SHORT_ARRAY, (44 + items + 63) // 64),
        ((kind == _TEMPORAL) & (word >> 28 & 0xF == _DATE_TIME), 3),
    )
    return np.select([it for it, _ in lengths], [it for _, it in lengths], _WORDS)
