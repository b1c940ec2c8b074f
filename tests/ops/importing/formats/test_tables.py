import csv
import gzip
import io
from dataclasses import replace

import pytest

from graphmem.errors import InvalidInputError
from graphmem.ops.importing.formats.tables import records


def test_a_table_reads_the_same_however_it_is_saved(samples, saved, rows):
    text = (samples / "messages.csv").read_text(encoding="utf-8")
    header, *body = csv.reader(io.StringIO(text))

    def table(lines, **dialect):
        out = io.StringIO()
        csv.writer(out, **dialect).writerows(lines)
        return out.getvalue()

    variants = {
        **{it: text.encode(it) for it in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
        **{it: table([header, *body], delimiter=it) for it in ";\t|"},
        "crlf": text.replace("\n", "\r\n"),
        "cr": text.replace("\n", "\r"),
        "gzip": gzip.compress(text.encode()),
        "title": "Messages\nText\nExported,2026-04-01\n\n" + text,
        "hint": "sep=;\n" + table([header, *body], delimiter=";"),
        "case": table([[it.replace("_", " ").title() for it in header], *body]),
        "blanks": table([header, [], body[0], [""] * 6, header, *body[1:], []]),
        "margins": table([["", *it, "", ""] for it in [header, *body]]),
        "padded": table([header, *body], quoting=csv.QUOTE_ALL).replace('","', '" , "'),
        "pandas": table([header, *([f"{it[0]}.0", *it[1:5], it[5].title()] for it in body)]),
    }
    clean = [replace(it, place="") for it in rows(samples / "messages.csv")]
    for name, content in variants.items():
        assert [replace(it, place="") for it in rows(saved(content))] == clean, name


def test_a_broken_row_is_named_and_the_rest_are_read(saved, rows):
    text = 'author,text\nana,Hello, Ben\nben,"Hi" she said\nana,Bye\nben,"Open\nana,Lost?\n'
    found = rows(saved(text))
    assert [(it.place, it.lane) for it in found] == [
        ("line 2", "blocked"),
        ("line 3", "blocked"),
        ("line 4", "approved"),
        ("lines 5 to 6", "blocked"),
    ]
    assert "'Ben'" in found[0].reason
    assert "Lost?" in found[3].content


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "mac_roman"])
def test_other_encodings_have_to_be_named(saved, rows, encoding):
    words = {"cp1251": "Привет", "shift_jis": "こんにちは", "mac_roman": "Zürich"}[encoding]
    path = saved(f"author,text\nana,{words}\n".encode(encoding))
    with pytest.raises(InvalidInputError, match="--encoding"):
        rows(path)
    assert rows(path, encoding=encoding)[0].content == words


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        ("who,said,kind\nana,Hello,message\n", "--column content=HEADER.*'who,said,kind'"),
        ("peer,text,Text\n", "two columns are named 'text'"),
        ("author,text\nana,Zürich\n".encode() + b"ben,caf\xe9\n", "not Unicode"),
        (gzip.compress(b"author,text\n", mtime=0)[:-6], "cut off"),
    ],
)
def test_a_fault_of_the_whole_file_names_its_cause(saved, rows, content, cause):
    with pytest.raises(InvalidInputError, match=cause):
        rows(saved(content))


def test_records_give_lines_and_cells_by_header(saved):
    path = saved('My plan;;\n\nLane;Text;KEY\nraw;"Two\nlines";r1\n;;\napproved\n')
    assert [*records(path, ["lane", "key"])] == [
        (4, {"lane": "raw", "text": "Two\nlines", "key": "r1"}),
        (7, {"lane": "approved", "text": "", "key": ""}),
    ]


def test_records_refuse_a_broken_row_or_a_missing_column(saved):
    with pytest.raises(InvalidInputError, match="line 2: It has more cells"):
        [*records(saved("lane,key\nraw,r1,r2\n"), ["lane", "key"])]
    with pytest.raises(InvalidInputError, match="the columns lane, key"):
        [*records(saved("lane,text\n"), ["lane", "key"])]
