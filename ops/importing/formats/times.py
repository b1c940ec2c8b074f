"""Reading times as people and programs spell them, and refusing those with two meanings."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

from graphmem.errors import InvalidInputError

from .entries import shown
from .options import Options

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6})?")
_YEAR_LAST = re.compile(r"(?<![\d:.])(\d\d?)([./-]| ) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_MARKED = re.compile(r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?)[日일.]?")
# dateutil reads "GMT+2" as POSIX does, with the sign reversed. JavaScript adds a name in brackets.
_ZONE_NOISE = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=\d{4}) \(.*\)$")
_SPREADSHEET_DAYS = range(20_000, 80_000)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 2)  # noqa: DTZ001


class BadTimeError(Exception):
    """Its message names the value and the fix."""


class Clock:
    def __init__(self, options: Options) -> None:
        self._order = options.date_order
        try:
            self._zone: tzinfo = ZoneInfo(options.timezone) if options.timezone else UTC
        except (KeyError, ValueError, OSError):
            raise InvalidInputError(
                f"--timezone: {options.timezone!r} is not known. Give a name such as Europe/Paris."
            ) from None

    def read(self, value: object) -> datetime | None:
        """With its own offset, or else that of `--timezone`. None if there is no value."""
        text = " ".join(unicodedata.normalize("NFKC", str(value)).split()).lstrip("'")
        if value is None or not text:
            return None
        try:
            found = self._parsed(text)
            found = found if found.tzinfo else self._local(found, text)
            offset = found.utcoffset() or found.astimezone(self._zone).utcoffset()
            return found.astimezone(timezone(offset or timedelta()))
        except (ValueError, ArithmeticError, OSError):
            raise BadTimeError(
                f"{shown(value)} is not a whole date. Write it as in 2026-03-25 14:30."
            ) from None

    def _parsed(self, text: str) -> datetime:
        if _NUMBER.fullmatch(text) and not _COMPACT.fullmatch(text):
            return _counted(float(text.replace(",", ".")))
        with suppress(ValueError):
            return datetime.fromisoformat(text)
        plain = _MARKED.sub(r"\1-\2-\3 ", _ZONE_NOISE.sub("", text))
        plain = _YEAR_LAST.sub(lambda it: self._year_first(it, text), plain, count=1)
        # What the text leaves out comes from the default, so two defaults show a gap.
        first, second = (parser.parse(plain, default=it, tzinfos=self._named) for it in _DEFAULTS)
        if first != second or first.year < 1900:
            raise ValueError(text)
        return first

    def _year_first(self, date: re.Match[str], text: str) -> str:
        first, second, year = int(date[1]), int(date[3]), date[4]
        fits = {"dmy": second <= 12, "mdy": first <= 12}
        if self._order and not fits[self._order] and any(fits.values()):
            raise BadTimeError(
                f"{text!r} does not fit --date-order {self._order}. Correct one or the other."
            )
        may_begin_with_year = len(date[1]) == len(year) == 2 and second <= 12 and int(year) <= 31
        if not self._order and ((all(fits.values()) and first != second) or may_begin_with_year):
            raise BadTimeError(
                f"{text!r} can be read as more than one date. "
                "Give --date-order dmy or mdy, or write it as in 2026-03-25."
            )
        is_day_first = self._order == "dmy" if self._order else fits["dmy"]
        day, month = (first, second) if is_day_first else (second, first)
        if month > 12:
            raise ValueError(text)
        return f"{parser.parserinfo().convertyear(int(year))}-{month:02}-{day:02}"

    def _named(self, name: str | None, offset: int | None) -> tzinfo | None:
        """Letters such as CST or IST name several zones, so only --timezone's own are taken."""
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        for month in (1, 7):
            then = datetime(datetime.now(UTC).year, month, 1, tzinfo=self._zone)
            if then.tzname() == name:
                return timezone(then.utcoffset() or timedelta())
        raise BadTimeError(
            f"The zone {name!r} is not known. Name its place with --timezone, "
            "such as America/Chicago, or write an offset such as -06:00."
        )

    def _local(self, naive: datetime, text: str) -> datetime:
        early, late = (naive.replace(tzinfo=self._zone, fold=fold) for fold in (0, 1))
        if early.utcoffset() != late.utcoffset():
            raise BadTimeError(
                f"{text!r} falls in the hour when the clocks of {self._zone} changed. "
                f"Add its offset, {early:%z} or {late:%z}."
            )
        return early


def _counted(number: float) -> datetime:
    """A spreadsheet's days, or Unix time in seconds or any thousandth of them."""
    if int(number) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number % 1 * 86_400), days=int(number))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / per_second < 5 * 10**9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError(number)
