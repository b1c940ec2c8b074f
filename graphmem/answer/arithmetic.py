"""Sums, counts and intervals. A model names what goes into them, and never works them out."""

import ast
import math
import operator
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from itertools import product

from dateutil.relativedelta import relativedelta

from graphmem.inference.tasks.events import WHEN

_DAYS = {"days": 1, "weeks": 7, "months": 30.44, "years": 365.25}
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_FACTOR = re.compile(r"[*/] ?(\d+)(?![\d.])")
_DAY_IN_FIGURES = re.compile(r"(?<![\d/])(\d{1,2})/(\d{1,2})(?![\d/])")
_SIGNS = str.maketrans("-*/", "−×÷")
_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def worked_out(formula: str) -> float | None:
    """None unless it is plain arithmetic with a finite result."""
    try:
        result = _value(ast.parse(formula, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    return result if math.isfinite(result) else None


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
    raise ValueError(ast.dump(node))


def numbers_in(formula: str) -> list[float]:
    return [float(number) for number in _NUMBER.findall(formula)]


def is_sum(formula: str) -> bool:
    return not set(formula) & set("-*/")


def factors_in(formula: str) -> set[float]:
    """The whole numbers that it multiplies or divides by."""
    return {float(number) for number in _FACTOR.findall(formula)}


def working(formula: str) -> str:
    """As people write it. Empty if there is nothing to show, as in a count of single things."""
    numbers = numbers_in(formula)
    if len(numbers) == 1 or set(numbers) == {1}:
        return ""
    return _NUMBER.sub(lambda it: figure(float(it[0])), formula).translate(_SIGNS)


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


def days_in_figures(text: str, said_on: date) -> list[date]:
    """For each date like "3/8", the reading that lies nearest to the day it was said."""
    nearest = []
    for first, second in _DAY_IN_FIGURES.findall(text):
        readings = []
        for (month, day), shift in product([(first, second), (second, first)], (0, -1, 1)):
            with suppress(ValueError):
                readings.append(date(said_on.year + shift, int(month), int(day)))
        nearest += sorted(readings, key=lambda it: abs(it - said_on))[:1]
    return nearest


def time_between(first: date, second: date, unit: str) -> tuple[int, str]:
    """To the nearest whole unit, or in a smaller one if that would be none."""
    days, units = abs((second - first).days), [*_DAYS]
    for name in reversed(units[: units.index(unit) + 1]):
        if count := round(days / _DAYS[name]):
            return count, name
    return 0, "days"
