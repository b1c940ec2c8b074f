"""A statement's place in memory: its kind and layer, where it holds, and which profiles get it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from graphmem.domain import rules, venues
from graphmem.domain.rules import BOUND, PRIVATE_LIFE, WISHES, Kind, LifeArea
from graphmem.domain.types import Profile
from graphmem.domain.venues import Venue
from graphmem.policy import durations, kinds, requests, topics
from graphmem.text.words import is_english, stems_of, terms

# Who a person is, and what happened to them. Not even a project keeps these in.
_CARRIED: tuple[Kind, ...] = ("identity", "relationship", "event")
_CHARACTERS_READ = 600
_AT_WORK = frozenset(terms("boss manager colleague coworker mentor parent child"))


@dataclass(frozen=True)
class Circumstances:
    """Where and when something was said."""

    at: datetime
    venue: Venue = ()
    session: str | None = None
    private: bool = False


@dataclass(frozen=True)
class Placement:
    """`placed` says that it was said in a venue. One that `carries` is seen from other projects.

    It `lapses_at` a time that its words name. Words that `ask_for_more` want it to hold everywhere.
    """

    kind: Kind = "attribute"
    venue: Venue = ()
    profiles: tuple[Profile, ...] = ()
    placed: bool = False
    carries: bool = False
    lapses_at: datetime | None = None
    ages_from: datetime | None = None
    asks_for_more: bool = False

    @property
    def fields(self) -> dict[str, Any]:
        """An observation's properties."""
        is_of_a_session = "session" in venues.as_fields(self.venue)
        return venues.stored(self.venue) | {
            "kind": self.kind,
            "profiles": list(self.profiles) or None,
            "placed": self.placed or None,
            "carries": self.carries or None,
            "clock": "session" if is_of_a_session else rules.clock(self.kind, self.placed),
            "ages_from": self.ages_from,
            "suggested": [] if self.asks_for_more and self.venue else None,
        }


def sort(
    text: str,
    attribution: str,
    setting: Circumstances,
    kind: Kind | None = None,
    last_day: date | None = None,
    life_area: LifeArea | None = None,
) -> Placement:
    """`kind` is the model's or a client's, and `life_area` the model's. Else rules decide."""
    said_in, is_own_word = setting.venue, attribution in ("self", "stated")
    text = text[:_CHARACTERS_READ]
    if not is_english(text):
        text, kind = "", kind or "attribute"
    kind = kind or kinds.kind_of(text, attribution == "world", "repo" in venues.as_fields(said_in))
    if kind == "instruction" and not is_own_word:
        kind = "preference"  # Nobody gives orders in another's name.
    venue = _venue(text, kind, setting)
    if kind in BOUND:
        carries = bool(venue) and "repo" not in venues.as_fields(venue)
    else:
        is_personal = kind in _CARRIED and attribution != "world" and not setting.private
        carries = is_personal and not topics.is_technical(text)
    ends = durations.after(last_day) if last_day and last_day < date.max else None
    # "Kyle became an admin today" says when it began.
    is_temporary = kind in BOUND and not (kind == "role" and kinds.is_past(requests.core(text)))
    return Placement(
        kind=kind,
        venue=venue,
        profiles=_profiles(text, kind, is_own_word, said_in, life_area),
        placed=bool(said_in),
        carries=carries,
        lapses_at=durations.end_of(text, setting.at) if is_temporary else None,
        ages_from=ends if kind == "plan" and ends and ends > setting.at else None,
        asks_for_more=kind in BOUND and venues.asks_for_everywhere(text),
    )


def _venue(text: str, kind: Kind, setting: Circumstances) -> Venue:
    if kind in BOUND:
        level = venues.level_set(text)
    elif kind == "project_fact":
        level = "repo"
    else:
        return setting.venue if setting.private else ()
    stays_put = setting.private and level not in ("session", "task")
    return setting.venue if stays_put else venues.bound(setting.venue, level, setting.session)


def _profiles(
    text: str, kind: Kind, is_own_word: bool, said_in: Venue, life_area: LifeArea | None
) -> tuple[Profile, ...]:
    """Besides `assistant`, which gets everything."""
    is_a_wish = kind in WISHES and is_own_word
    is_technical = life_area in ("software", "replies") or topics.is_technical(text)
    is_private_life = life_area in PRIVATE_LIFE if life_area else _may_be_private(text)
    at_work = kind == "instruction" and {"repo", "task"} & venues.as_fields(said_in).keys()
    is_about_work = is_technical or at_work or topics.count("manner", text)
    is_about_work = is_about_work or (kind in WISHES and topics.count("perhaps_software", text))
    gets: dict[Profile, object] = {
        "coding": kind == "project_fact" or (is_a_wish and is_about_work and not is_private_life),
        "orchestrator": kind == "role"
        or (is_a_wish and topics.routes(text) and not is_private_life),
    }
    return tuple(profile for profile in gets if gets[profile])


def _may_be_private(text: str) -> bool:
    """For what a client states, which is stored without waiting for a model."""
    kin = (stems_of("relations") - _AT_WORK) & set(terms(text))
    return bool(topics.sensitive(text) or topics.count("leisure", text) or kin)
