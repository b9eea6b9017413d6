"""Options that the commands which query an index share."""

from typing import Annotated

from typer import Option

_MODEL_HELP = "tfidf, pmi, entropy, ri, lsa or hal; with settings, ri:dimensions=2000."

VectorModel = Annotated[str, Option("--model", "-m", metavar="NAME", help=_MODEL_HELP)]
MinCount = Annotated[
    int, Option("--min-count", min=1, metavar="N", help="Only what occurs N times or more.")
]
