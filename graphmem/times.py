"""Times as clients give them."""

from datetime import UTC, datetime


def in_utc(moment: datetime) -> datetime:
    """A time with no zone is in UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
