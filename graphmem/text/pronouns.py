"""English pronouns that a model is steered away from when it writes of someone."""

from graphmem.text.words import words

_GENDERED = (("she", "her", "hers", "herself"), ("he", "him", "his", "himself"))


def unstated_genders(text: str) -> tuple[str, ...]:
    """A gender guessed from a name would be an invented detail."""
    present = set(words(text))
    return tuple(word for forms in _GENDERED if present.isdisjoint(forms) for word in forms)
