"""Redacting credentials, by the rules of Gitleaks and a few for prose.

RE2 runs them, so the time grows only with the length of the text.
"""

import math
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, TypeVar, cast

import re2

T = TypeVar("T")

MARK = "[REDACTED]"

# In source code a secret ends at a quote or a space. In a sentence it may end at a comma.
_END_IN_CODE = r"""(?:[\x60'"\s;]|\\[nr]|$)"""
_END_IN_PROSE = r"""(?:[\x60'"\s;,.!?:)\]}<>&*|]|[^\x00-\x7f]|\\[nr]|$)"""
_LAZY_OPENING = r"[\w.-]{0,50}?"
# A rule that asks for this much entropy has little else to go by, so its exceptions count.
_WEAK_FROM = 3.5
_SECRET_NAME = re.compile(
    r"(?:pass(?:word|wd|phrase)|secret|(?:api|access|private|secret|signing)[_-]?key|credentials?"
    r"|authorization|cookie|(?:^|(?:access|auth|api|refresh|bearer|session|bot|id)[_-]?)token)$",
    re.IGNORECASE,
)
_SHORTEST_NAMED_SECRET = 6
_PLACEHOLDER = re.compile(rb"\[REDACTED\]|<.*>$|\$\{.*|\$[A-Z_]+$|\{.*\}$|\*+$")
# "The password is wrong" gives none away, and nor does a line of code that reads one.
_NO_PASSWORD = re.compile(
    rb"(?:[a-z]{2,12}(?:ed|ing|ive|ory|ble|al|ary|ent|ect|lid|ong)|[a-z]+-[a-z]+|right|weak|short"
    rb"|empty|blank|secret|safe|secure|fine|gone|lost|reset|unknown|string|null|None|true|false|password"
    rb"|[A-Za-z_]+(?:\.[a-z_]+)+|[A-Za-z_.]+(?:\([A-Za-z_.(]*|\[.*\]|\[[A-Za-z_]*))$"
)


@dataclass(frozen=True)
class _Rule:
    """The secret is the `group`, or else the first group that matched, or else the whole match."""

    regex: str
    keywords: list[bytes]
    group: int | None = None
    entropy: float = 0
    exceptions: tuple[dict[str, Any], ...] = ()
    is_for_passwords: bool = False

    @cached_property
    def _compiled(self) -> Any:
        source = self.regex.replace(_END_IN_CODE, _END_IN_PROSE).replace(_LAZY_OPENING, "")
        return _compiled(source)

    def spans(self, text: bytes) -> Iterator[tuple[int, int]]:
        for match in self._compiled.finditer(text):
            groups = range(1, self._compiled.groups + 1)
            start, end = match.span(self.group or next((it for it in groups if match[it]), 0))
            secret = text[start:end].rstrip(b".):" if self.is_for_passwords else b".")
            if secret and not _PLACEHOLDER.match(secret) and self._is_real(secret, match[0]):
                yield start, start + len(secret)

    def _is_real(self, secret: bytes, match: bytes) -> bool:
        if self.is_for_passwords:
            # Imported only now, since it would slow every hook.
            from graphmem.text.words import is_function_word

            word = secret.decode(errors="replace").lower()
            return not (is_function_word(word) or _NO_PASSWORD.match(secret))
        return self.entropy < _WEAK_FROM or (
            _entropy(secret) > self.entropy
            and not any(_excepts(it, secret, match) for it in self.exceptions)
        )


_PASSWORD = r"pass(?:word|wd|phrase|code)[\w-]{0,20}"
_OF_WHAT = r"(?: (?:for|to|on|of) [\w .@/-]{1,40}?)?"
_IS = r"""(?:['"]? ?[:=] ?| (?:is|was)(?: now)?:? )"""
_OWN_RULES = [
    _Rule(r"\b[a-z][a-z0-9+.-]*://[^\s:/@]*:([^\s/?#]+)@[\w\[]", [b"://"]),
    _Rule(
        r"(?i)\b(?:bearer|authorization\W{1,4}(?:basic|token)) ([\w.~+/=-]*\d[\w.~+/=-]{6,}"
        r"|[\w.~+/=-]{20,})",
        [b"bearer", b"authorization"],
    ),
    _Rule(
        r"\b((?:sk-|gm_|hf_|gh[pousr]_|github_pat_|xox[a-z]-|glpat-)[A-Za-z_-]*\d[\w-]{16,}"
        r"|(?:sk-|gm_)[\w-]*[A-Z][\w-]{24,})",
        [b"sk-", b"gm_", b"hf_", b"gh", b"github_pat_", b"xox", b"glpat-"],
    ),
    _Rule(
        r"-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*((?:[\w+/=]{16,}(?:\s"
        r"|\\n)*)*[\w+/=]{16,})",
        [b"-----begin"],
    ),
    _Rule(
        rf"(?i)(?:{_PASSWORD}{_OF_WHAT}{_IS}"
        rf"|\b(?:set|chang|reset|updat)\w* .{{0,20}}{_PASSWORD} to )"
        r"""(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|\x60([^\x60\n]{4,200})\x60"""
        r"""|([^\s'"\x60]*[\d@#%^&+_][^\s'"\x60]*[^\s'"\x60,;]|[^\s'"\x60]{3,}\d)"""
        r"""|([^\s'"\x60,;]{4,})(?:[,;]|\. |\s*$|\n))""",
        [b"pass"],
        is_for_passwords=True,
    ),
    _Rule(
        r"(?i)(?:secret|token|(?:api|access|private|licen[cs]e|signing)[ _-]?key)"
        rf"""{_OF_WHAT}{_IS}[\x60'"]?"""
        r"""((?:[\w+/=-]*[a-z][\w+/=-]*\d|[\w+/=-]*\d[\w+/=-]*[a-z])"""
        r"[\w+/=.-]{8,}|[\w+/=-]{14,}\d[\w+/=-]*)",
        [b"secret", b"token", b"key"],
    ),
]


def redacted(text: str) -> str:
    return _redacted(text, _with_a_keyword_in(text))


def _with_a_keyword_in(text: str) -> list[tuple[bytes, _Rule]]:
    """In one pass, during which other threads can run."""
    found = _keywords().Match(text.encode(errors="surrogatepass").lower())
    return [_by_keyword()[at] for at in found or ()]


def _redacted(text: str, rules: list[tuple[bytes, _Rule]]) -> str:
    raw = text.encode(errors="surrogatepass")
    folded = raw.lower()
    likely = {id(rule): rule for word, rule in rules if word in folded}
    spans = sorted(span for rule in likely.values() for span in rule.spans(raw))
    pieces, at = [], 0
    for start, end in spans:
        if start >= at:
            pieces += [raw[at:start], MARK.encode()]
        at = max(at, end)
    return b"".join([*pieces, raw[at:]]).decode(errors="surrogatepass") if spans else text


def without_credentials(value: T, name: str = "") -> T:
    """Of any JSON. Under a name such as `password`, a text goes whole."""
    # Metadata can hold thousands of short texts, so the keywords are first sought in all at once.
    return cast("T", _cleaned(value, name, _with_a_keyword_in("\n".join(_texts(value)))))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item)


def _cleaned(value: Any, name: str, rules: list[tuple[bytes, _Rule]]) -> Any:
    if isinstance(value, dict):
        inner = {key: name if key == "value" else key for key in value}
        return {_redacted(key, rules): _cleaned(value[key], inner[key], rules) for key in value}
    if isinstance(value, list):
        return [_cleaned(item, name, rules) for item in value]
    if not isinstance(value, str):
        return value
    is_named = len(value) >= _SHORTEST_NAMED_SECRET and _SECRET_NAME.search(name[-30:])
    return MARK if is_named else _redacted(value, rules)


@cache
def _by_keyword() -> list[tuple[bytes, _Rule]]:
    source = files("graphmem.text").joinpath("gitleaks", "gitleaks.toml").read_text("utf-8")
    theirs = [
        _Rule(
            rule["regex"],
            [word.encode() for word in rule["keywords"]],
            rule.get("secretGroup"),
            rule.get("entropy", 0),
            tuple(it for it in rule.get("allowlists", ()) if "paths" not in it),
        )
        for rule in tomllib.loads(source)["rules"]
        if "path" not in rule
    ]
    return [(word, rule) for rule in (*theirs, *_OWN_RULES) for word in rule.keywords]


@cache
def _keywords() -> Any:
    keywords = re2.Set.SearchSet(_options())
    for word, _ in _by_keyword():
        keywords.Add(re2.escape(word))
    keywords.Compile()
    return keywords


@cache
def _compiled(source: str) -> Any:
    return re2.compile(source.encode(), _options())


def _options() -> Any:
    options = re2.Options()
    options.log_errors, options.max_mem = False, 32 * 2**20
    return options


def _excepts(exception: dict[str, Any], secret: bytes, match: bytes) -> bool:
    target = match if exception.get("regexTarget") else secret
    folded = secret.decode(errors="replace").lower()
    return any(word in folded for word in exception.get("stopwords", ())) or any(
        _compiled(source).search(target) for source in exception.get("regexes", ())
    )


def _entropy(secret: bytes) -> float:
    shares = (count / len(secret) for count in Counter(secret).values())
    return -sum(share * math.log2(share) for share in shares)
