"""Which way a text is written."""

from collections import Counter
from unicodedata import bidirectional


def text_direction(text: str) -> str:
    """Give `rtl` or `ltr`, as most of its letters run. A browser would go by the first alone."""
    kinds = Counter(() if text.isascii() else map(bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
