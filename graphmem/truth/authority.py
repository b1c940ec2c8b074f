"""Whose word ends whose, and which disagreements time does not settle."""

from datetime import timedelta
from typing import Literal

from graphmem.domain.rules import BOUND
from graphmem.truth.subgraph import Assertion, ConflictKind, Node

Effect = Literal["superseded", "retracted", "disputed"]

# "I moved here last year" is news of where one lives. "I moved there in 2010" is a memory.
_STILL_NEWS = timedelta(days=366)
_CORRECTED_WITHIN = timedelta(days=1)


def effect(
    kind: ConflictKind, new: Node, later: Assertion, old: Node, earlier: Assertion
) -> Effect | None:
    """What the `later` assertion of `new` does to the `earlier` one of `old`."""
    if later.moment <= earlier.moment or _in_other_projects(new, later, old, earlier):
        return None
    if _only_overrules(new, later, old, earlier):
        return None
    own_word = new.stated_by == old.stated_by and old.attribution != "stated"
    first_hand = new.attribution == "self" and new.about == old.about
    has_the_say = own_word or first_hand
    if kind == "corrects":
        promptly = later.at - earlier.at <= _CORRECTED_WITHIN
        return "retracted" if later.corrects and has_the_say and promptly else None
    if kind == "denies" or (later.corrects and kind != "changes"):
        return "retracted" if has_the_say else "disputed"
    if kind == "clashes":
        if has_the_say and new.first_day and new.first_day > earlier.at.date():
            return "superseded"
        return "retracted" if first_hand and old.attribution == "hearsay" else "disputed"
    if kind == "changes" and _is_a_memory(new, old, earlier):
        return None
    if has_the_say:
        return "superseded"
    against_the_subject = new.about == old.about and old.attribution in ("self", "stated")
    return "superseded" if kind == "changes" and not against_the_subject else "disputed"


def _is_a_memory(new: Node, old: Node, earlier: Assertion) -> bool:
    if new.last_day is None:
        return False
    said_on = earlier.at.date()
    before_the_other = old.first_day and new.last_day < old.first_day <= said_on
    return bool(before_the_other) or said_on - new.last_day > _STILL_NEWS


def _in_other_projects(new: Node, later: Assertion, old: Node, earlier: Assertion) -> bool:
    """Each project may have its own "build server"."""
    both_placed = later.project and earlier.project and later.project != earlier.project
    return bool(both_placed) and "world" in (new.attribution, old.attribution)


def _only_overrules(new: Node, later: Assertion, old: Node, earlier: Assertion) -> bool:
    """Each venue keeps its own wishes and roles, and "this week" does not end "always"."""
    kinds = {new.kind, old.kind}
    if "project_fact" in kinds or kinds.isdisjoint(BOUND):
        return False
    if new.kind not in BOUND:  # Such as "Kyle stepped down", which counts where it was said.
        place = {part for part in old.venue if not part.startswith("session=")}
        return bool(later.venue) and not place <= set(later.venue)
    return old.venue not in (new.venue, new.said_in) or bool(
        later.lapses_at and not earlier.lapses_at
    )
