"""Delimited files, as people and spreadsheets save them."""

import csv
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from graphmem.errors import InvalidInputError

from .entries import Entry, folded, shown
from .texts import File, opened

_SEPARATORS = ",;\t|"
_LINES_TO_HEADER = 50
_LONGEST_CELL = 2**31 - 1

HeaderTest = Callable[[set[str]], bool]


class _Header(NamedTuple):
    line: int
    separator: str
    cells: list[str]


def records(
    path: Path, wanted: Collection[str], encoding: str | None = None
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's first line, and its cells by lower-cased header. A broken row is an error."""
    names = {folded(name): name.lower() for name in wanted}
    needed = f"the columns {', '.join(wanted)}"
    for line, entry in rows_of(path, lambda found: found >= set(names), needed, encoding):
        if entry.problem:
            raise InvalidInputError(f"{path.name}, {entry.place}: {entry.problem}")
        yield line, {names.get(folded(it), it.lower()): cell for it, cell in entry.fields.items()}


def rows_of(
    file: File, is_header: HeaderTest, needed: str, encoding: str | None
) -> Iterator[tuple[int, Entry]]:
    """`is_header` is given a row's folded cells, and `needed` says in words what it looks for."""
    csv.field_size_limit(_LONGEST_CELL)
    with opened(file, encoding) as text:
        top = [*islice(text, _LINES_TO_HEADER)]
        header = _find_header(top, is_header)
        if not header:
            first = next((line.strip() for line in top if line.strip()), "")
            seen = f"It begins {shown(first)}" if first else "It is empty"
            raise InvalidInputError(f"{file.name} needs a header row with {needed}. {seen}.")
        yield from _body(chain(top[header.line :], text), header, _names(header, file))


def _find_header(lines: list[str], is_header: HeaderTest) -> _Header | None:
    found = [
        _Header(number, separator, cells)
        for number, line in enumerate(lines, 1)
        for separator in _SEPARATORS
        if is_header({*map(folded, cells := _split(line, separator))})
    ]
    # A title of one word can pass for a header, so a row of several names comes first.
    return min(found, key=lambda it: (sum(map(bool, it.cells)) < 2, it.line), default=None)


def _split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().lstrip("\ufeff") for cell in cells]


def _names(header: _Header, file: File) -> list[str]:
    names = [cell.lower() for cell in header.cells if cell]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InvalidInputError(
            f"{file.name}, line {header.line}: two columns are named {twice!r}. Rename one."
        )
    last = max(number for number, cell in enumerate(header.cells, 1) if cell)
    return [cell or f"column {number}" for number, cell in enumerate(header.cells[:last], 1)]


def _body(lines: Iterable[str], header: _Header, names: list[str]) -> Iterator[tuple[int, Entry]]:
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    reader = csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        line = header.line + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if (padded := _padded_cells(taken, header.separator)) is None:
                yield line, _misquoted(line, taken)
                continue
            cells = padded
        cells = [cell.strip().strip("\ufeff\x1a") for cell in cells]
        if any(cells) and cells != header.cells:
            yield line, _entry(line, cells, names, header.separator)


def _padded_cells(taken: list[str], separator: str) -> list[str] | None:
    """The cells of a whole row whose only fault is space after its closing quotes."""
    text = "".join(taken)
    pieces = text.split('"')
    if len(pieces) % 2 == 0:
        return None
    pieces[2::2] = [it.lstrip(" ") if it.strip(" ") else it for it in pieces[2::2]]
    try:
        return next(
            csv.reader(['"'.join(pieces)], delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        return None


def _misquoted(line: int, taken: list[str]) -> Entry:
    place = f"lines {line} to {line + len(taken) - 1}" if len(taken) > 1 else f"line {line}"
    problem = (
        f"A quote is left open or has text after it, in {shown(taken[0].strip())}. "
        "Put the whole cell in quotes, and double each quote inside it."
    )
    return Entry(place, problem=problem, text="".join(taken).strip())


def _entry(line: int, cells: list[str], names: list[str], separator: str) -> Entry:
    if extra := next(filter(None, cells[len(names) :]), None):
        problem = (
            f"It has more cells than the header's {len(names)}, such as {shown(extra)}. "
            f"Put quotes around a cell that holds {separator!r}."
        )
        return Entry(f"line {line}", problem=problem, text=separator.join(cells))
    # Some programs leave out the empty cells at the end of a row.
    return Entry(f"line {line}", dict.fromkeys(names, "") | dict(zip(names, cells, strict=False)))
