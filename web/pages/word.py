"""The Word page: a word's senses, and the map of its occurrences."""

from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from ...indexer import SensedexError
from ...indexer.query.concordance import Line, lines
from ...indexer.query.hits import Hits
from ...indexer.query.names import words_named
from ...indexer.text.words import bare_word
from ...vectors.occurrence_map import OccurrenceMap
from ...vectors.profile import sense_profile
from ..rendering import render
from ..workbench import Asked, Current, Workbench
from . import shares

router = APIRouter()
router.include_router(shares.router)

_SUGGESTED = 24
_EXAMPLES = 3
_CONTEXT = 14  # tokens


class Dot(NamedTuple):
    x: float
    y: float
    rank: int
    line: Line


@router.get("/word")
def word(request: Request, workbench: Current, q: Asked = "", by: Asked = "") -> Response:
    index, senses, problem = workbench.index, [], ""
    try:
        senses = sense_profile(index, q, examples=_EXAMPLES) if q.strip() else []
    except SensedexError as error:
        problem = str(error)
    if not senses:
        numbers = workbench.words.ordered("contested")[:_SUGGESTED].tolist()
        words = [workbench.words[number].word for number in numbers]
        return render(request, "words", 404 if problem else 200, q=q, problem=problem, words=words)
    name = senses[0].word
    namesakes = {name, *words_named(index, bare_word(name)), *(sense.word for sense in senses)}
    placed = workbench.mapper.map(name)
    return render(
        request,
        "word",
        word=name,
        lemma=bare_word(name),
        senses=[sense for sense in senses if sense.word == name],
        names=[workbench.name_of(name, sense.sense) for sense in senses if sense.word == name],
        totals={other: workbench.occurrences[other] for other in sorted(namesakes)},
        shares=shares.shares_section(workbench, name, by),
        dots=_dots(workbench, placed, name),
        spacing=placed.spacing,
    )


def _dots(workbench: Workbench, found: OccurrenceMap, word: str) -> list[Dot]:
    index = workbench.index
    tokens = index.corpus.target_token[found.targets]
    hits = Hits(index.corpus.target_sentence[found.targets], tokens, tokens + 1)
    ranks = (found.senses - index.inventory.senses_of(word).start).tolist()
    return list(map(Dot, *found.points.T.tolist(), ranks, lines(index, hits, _CONTEXT)))
