"""The amounts in a sentence that can be added up: distances, lengths of time and money."""

import re
from collections import defaultdict

# A time of day, a temperature or an age has no total, so units are listed.
_UNITS = {
    "km": r"km|kilomet(?:re|er)s?",
    "miles": r"miles?",
    "hours": r"h|hours?",
    "minutes": r"min|minutes?",
    "nights": r"nights?",
    "pages": r"pages?",
    "steps": r"steps",
    "$": r"\$|dollars?",
    "€": r"€|euros?",
    "£": r"£",
}
_NUMBER = r"\d+(?:[.,:–-]\d+)*"
_UNIT = "|".join(_UNITS.values())
_QUANTITY = re.compile(
    rf"(?P<sign>[$€£]) ?(?P<price>{_NUMBER}\w*)"
    rf"|(?P<count>{_NUMBER})[ -]?(?P<unit>{_UNIT})(?![\w/])",
    re.IGNORECASE,
)
# "1,250" is a fraction in some countries, and "5-6" and "3k" are no exact amounts.
_PLAIN = re.compile(r"\d{1,9}(?:[.,]\d{1,2})?")


def quantities(text: str) -> dict[str, float]:
    """By unit. One that occurs twice, or with an ambiguous number, is left out."""
    found = defaultdict[str, list[str]](list)
    for match in _QUANTITY.finditer(text):
        written = match["sign"] or match["unit"]
        [unit] = (name for name, it in _UNITS.items() if re.fullmatch(it, written, re.IGNORECASE))
        found[unit].append(match["price"] or match["count"])
    return {
        unit: float(number.replace(",", "."))
        for unit, (number, *others) in found.items()
        if not others and _PLAIN.fullmatch(number)
    }
