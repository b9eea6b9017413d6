"""Templates to pages. Jinja escapes every value, and no template marks one as safe."""

import io
import json
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..indexer.support import VERSION, counted, in_terms_of, write_csv
from ..indexer.text.direction import text_direction
from . import limits

# What the pages call each parameter that a message may name: a field's label, or a flag to start
# the server with. Advice to pass any other is left out.
_NAMES = {
    "encoding": "“Encoding”",
    "key": "“Its key”",
    "folds": "“Number of folds”",
    "where": "“Only texts with”",
    "force": "--force",
    "wordnet": "--wordnet",
}


def address(path: str, /, **parameters: Any) -> str:
    """A page's address, without the parameters that have no value."""
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    query = urlencode(given, doseq=True, safe=":*")
    return f"{path}?{query}" if query else path


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    workbench = getattr(request.state, "workbench", request.app.state.workbench)

    def changed(**parameters: Any) -> str:
        """This page's address with other parameters, from its first page again."""
        present = {name: request.query_params.getlist(name) for name in request.query_params}
        present = {name: list(filter(None, values)) for name, values in present.items()}
        return address(request.url.path, **{**present, "page": None, **parameters})

    page = _templates.get_template(f"{template}.html")
    return HTMLResponse(page.render(workbench=workbench, changed=changed, **values), status)


def redirect(path: str, /, **parameters: Any) -> RedirectResponse:
    return RedirectResponse(address(path, **parameters), 303)


def download(name: str, rows: list[dict[str, Any]]) -> Response:
    """A table for the browser to save as CSV."""
    table = io.StringIO()
    write_csv(rows, table)
    saved_as = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(table.getvalue(), headers=saved_as, media_type="text/csv")


def _percent(share: float) -> str:
    """Only all is 100 %, and only none is 0 %."""
    whole = round(100 * share)
    rounded = "<1" if whole == 0 < share else ">99" if whole == 100 and share < 1 else whole
    return f"{rounded}\u202f%"


_templates = Environment(
    loader=PackageLoader(str(__package__)),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(address=address, limits=limits, version=VERSION)
_templates.filters.update(
    number="{:,}".format,
    percent=_percent,
    counted=counted,
    direction=text_direction,
    as_json=lambda value: json.dumps(value, ensure_ascii=False),
    for_the_page=lambda text: in_terms_of(text, _NAMES).replace("pass “", "fill in “"),
)
