"""Sums, counts and intervals. A model names what goes into them, and never works them out."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime

from dateutil.relativedelta import relativedelta

from graphmem.inference.tasks.amounts import Operation
from graphmem.inference.tasks.events import WHEN

_DAYS = {"days": 1, "weeks": 7, "months": 30.44, "years": 365.25}
_SIGNS = {"sum": " + ", "difference": " − ", "product": " × ", "ratio": " ÷ ", "percent": " ÷ "}
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


def worked_out(operation: Operation, numbers: Sequence[float]) -> tuple[float, str] | None:
    """The result and how it was reached. None if the numbers do not suit the operation."""
    if operation in ("difference", "percent") and len(numbers) == 2:
        numbers = sorted(numbers, reverse=operation == "difference")
    match operation, numbers:
        case "sum", [_, *_]:
            result = sum(numbers)
        case "product", [_, _, *_]:
            result = math.prod(numbers)
        case "mean", [_, _, *_]:
            return sum(numbers) / len(
                numbers
            ), f"({' + '.join(map(figure, numbers))}) ÷ {len(numbers)}"
        case "difference", [first, *rest] if rest:
            result = first - sum(rest)
        case "ratio" | "percent", [part, whole] if whole:
            result = part / whole * (100 if operation == "percent" else 1)
        case _:
            return None
    is_plain = len(numbers) == 1 or set(numbers) == {1}
    working = "" if is_plain else _SIGNS[operation].join(map(figure, numbers))
    return (result, working) if math.isfinite(result) else None


def figure(number: float) -> str:
    return f"{number:{',' if abs(number) >= 10_000 else ''}.2f}".rstrip("0").rstrip(".")


def figures_in(text: str) -> set[float]:
    """Every reading of each, since "1.250" is a fraction in one country and not in the next."""
    found = set()
    for written in _FIGURE.findall(text):
        *whole, last = re.split(r"[.,]", written)
        found |= {
            float("".join([*whole, last])),
            float(f"{''.join(whole)}.{last}" if whole else last),
        }
    return found


def day_of(when: str, said_on: date) -> date | None:
    """What `when` leaves out is as on the day it was said, so "last May" is a whole year ago."""
    if not (parts := re.match(WHEN, when)):
        return None
    _, count, unit, _, _, day, month, year = parts.groups()
    try:
        number = datetime.strptime(f"{month} +0000", "%B %z").month if month else said_on.month
        named = date(int(year), number, int(day or min(said_on.day, 28)))
        return named - relativedelta(**{f"{unit}s": int(count)}) if count else named  # type: ignore[arg-type]
    except (ValueError, OverflowError):
        return None


def time_between(first: date, second: date, unit: str) -> tuple[int, str]:
    """To the nearest whole unit, or in a smaller one if that would be none."""
    days, units = abs((second - first).days), [*_DAYS]
    for name in reversed(units[: units.index(unit) + 1]):
        if count := round(days / _DAYS[name]):
            return count, name
    return 0, "days"
