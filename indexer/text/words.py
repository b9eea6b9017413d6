"""How an inventory spells its words: `stat`, `bank.n`, `take_place.v` or `line-n`."""

_ENDINGS = {joint + letter for joint in ".-" for letter in "nvar"}

ELISION = r"(?i:[cdjlmnst]|qu|un|[dnaegsu]{1,3}ll)['’](?=[aeiouhàâéèêîôœ])"
"""A pattern for a French or Italian article or pronoun that leans on a word: `l'`, `dell'`."""


def bare_word(word: str) -> str:
    """A word as text would spell it: `take place` for `take_place.v`, and `line` for `line-n`."""
    return (word[:-2] if word_part_of_speech(word) else word).replace("_", " ")


def word_part_of_speech(word: str) -> str:
    """`n`, `v`, `a` or `r` where a word ends with one, as `bank.n` does, and else nothing."""
    return word[-1] if len(word) > 2 and word[-2:] in _ENDINGS else ""
