import pytest

PYTHON = """\
LIMIT = 3
low, (high, _spare) = 1, (2, 3)
type Pair[T] = tuple[T, T]
double = lambda x: 2 * x

@cached
async def fetch():
    def inner(): ...

class Cart:
    size = 0
    @property
    def total(self): ...
    @total.setter
    def total(self, value): ...
    class Line:
        def price(self): ...

try:
    def größe(): ...
except ImportError:
    pass
if __name__ == "__main__":
    arguments = parse()
"""
TYPESCRIPT = """\
export interface Item { price(): number }
type Id = string;
export const enum Size { Small }
export function find(id: Id): Item;
export function find(id: unknown) {
  const inner = () => 1;
}
export abstract class Cart {
  size = 0;
  abstract total(): number;
  onClick = () => {};
}
const cast = (<T>(x: T) => <Item>x) as Cast;
export const { a, b: [c], d = other } = load();
let hidden = 1, shown = 2;
export { shown as visible };
namespace Shop.Tax { export const RATE = 1; }
declare function ambient(): void;
export default function () {}
"""
JAVASCRIPT = """\
const fs = require("fs"), join = require("path").join;
const View = () => <p>hi</p>;
var old = function* () {};
const Box = class { static #open() {} shut = () => {} };
Box.prototype.lock = function () {};
exports.VERSION = 2;
module.exports = { View, start() {}, stop: () => {} };
"""


def outline(file):
    return [" ".join(map(str, symbol)) for symbol in file.symbols]


def test_python_symbols(repo):
    assert outline(repo.read({"a.py": PYTHON})["a.py"]) == [
        "LIMIT constant 1 1",
        "low constant 2 2",
        "high constant 2 2",
        "Pair type 3 3",
        "double function 4 4",
        "fetch function 6 8",
        "Cart class 10 17",
        "Cart.total method 12 15",
        "Cart.Line class 16 17",
        "Cart.Line.price method 17 17",
        "größe function 20 20",
    ]


def test_typescript_symbols(repo):
    assert outline(repo.read({"a.ts": TYPESCRIPT})["a.ts"]) == [
        "Item type 1 1",
        "Id type 2 2",
        "Size type 3 3",
        "find function 4 7",
        "Cart class 8 12",
        "Cart.total method 10 10",
        "Cart.onClick method 11 11",
        "cast function 13 13",
        "a constant 14 14",
        "c constant 14 14",
        "d constant 14 14",
        "shown constant 15 15",
        "Shop.Tax.RATE constant 17 17",
        "ambient function 18 18",
        "default function 19 19",
    ]
    assert repo.omissions == []


@pytest.mark.parametrize(("path", "language"), [("a.jsx", "javascript"), ("a.tsx", "typescript")])
def test_javascript_symbols(repo, path, language):
    file = repo.read({path: JAVASCRIPT})[path]
    assert (file.language, repo.omissions) == (language, [])
    assert outline(file) == [
        "View function 2 2",
        "old function 3 3",
        "Box class 4 4",
        "Box.#open method 4 4",
        "Box.shut method 4 4",
        "Box.lock method 5 5",
        "VERSION constant 6 6",
        "start function 7 7",
        "stop function 7 7",
    ]


@pytest.mark.parametrize(("path", "source"), [("a.py", PYTHON), ("a.ts", TYPESCRIPT)], ids=[1, 2])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_byte_order_marks_and_line_ends_change_nothing(repo, path, source, newline):
    files = repo.read({path: source, f"saved/{path}": "\ufeff" + source.replace("\n", newline)})
    assert files[f"saved/{path}"].symbols == files[path].symbols
    assert repo.omissions == []


def test_latin_1_is_read_as_its_language_reads_it(repo):
    sources = {"a.py": "# coding: latin-1\ncafé = 1", "a.js": "// café\nconst a = 1"}
    files = repo.read({path: source.encode("latin-1") for path, source in sources.items()})
    assert outline(files["a.py"]) == ["café constant 2 2"]
    assert outline(files["a.js"]) == ["a constant 2 2"]


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("big.py", "A = 1\n" * 200_000, "over 1 MiB"),
        ("video.ts", b"G\0\x11", "binary"),
        ("wide.py", "A = 1".encode("utf-16"), "UTF-16"),
        ("latin.py", "A = 'é'".encode("latin-1"), "cannot decode"),
        ("coded.py", "# coding: unheard-of\nA = 1", "cannot decode"),
        ("deep.py", "".join(f"{' ' * n}if 'a':\n" for n in range(600)), "too deeply"),
        ("a.min.js", "const a = 1", "minified"),
        ("bundle.js", "function a(){return 1};" * 100, "minified"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_no_source_is_sent_bare_and_named(repo, path, content, reason):
    assert repo.read({path: content})[path].symbols == []
    [omission] = repo.omissions
    assert (omission.path, omission.skipped) == (path, "outline")
    assert reason in omission.reason


def test_one_long_string_is_not_minified_code(repo):
    files = repo.read({"icon.js": f"export const ICON = '{'A' * 9_000}';\n"})
    assert outline(files["icon.js"]) == ["ICON constant 1 1"]


def test_what_surrounds_a_syntax_error_is_kept(repo):
    file = repo.read({"a.py": "import os\ndef broken(:\n    pass\ndef whole(): ...\n"})["a.py"]
    assert ("whole function 4 4" in outline(file), file.modules) == (True, ["os"])
    assert repo.omissions == [("a.py", "part", "not all of its syntax was understood")]


def test_deep_nesting_is_read(repo):
    nested = "[\n" * 3_000 + "%s" + "]\n" * 3_000
    python, javascript = nested % "__import__('os')", nested % "require('os')"
    files = repo.read({"a.py": f"A = {python}", "a.js": f"const A = {javascript}"})
    for file in files.values():
        assert ([symbol.name for symbol in file.symbols], file.modules) == (["A"], ["os"])


def test_the_deepest_indentation_that_is_parsed_is_safe_inside_nested_strings(repo):
    """The grammar keeps indents and open strings in one buffer."""
    blocks = "".join(f"{' ' * n}if 'a':\n" for n in range(380))
    strings = "f'{" * 300 + "1" + "}'" * 300
    files = repo.read({"a.py": f"import os\n{blocks}{' ' * 380}{strings}\n"})
    assert files["a.py"].modules == ["os"]


def test_an_outline_is_cut_to_what_the_server_takes(repo):
    lines = [f"{'L' * 201} = 1", f"import {'m' * 201}"]
    lines += [f"A{n} = 1" for n in range(1_001)] + [f"import m{n}" for n in range(501)]
    file = repo.read({"a.py": "\n".join(lines)})["a.py"]
    assert (len(file.symbols), file.symbols[0].name, len(file.modules)) == (1_000, "A0", 500)
    assert [omission.reason for omission in repo.omissions] == [
        "it has names of over 200 characters",
        "only 1,000 of its 1,001 symbols are kept",
        "only 500 of its 501 imported modules are kept",
    ]
