"""Results on standard output: as a table, as JSON Lines or as CSV."""

import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import IO, Any, cast

from ..indexer.support import write_csv

Record = Mapping[str, Any]

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NUMBER = re.compile(r"[-+±<]? ?[\d,.]+( ?%|[-–][\d.]+)?|[-–]?")


def show(
    results: Iterable[Any],
    as_json: bool,
    as_csv: bool,
    readable: Callable[[list[Any]], None] | None = None,
) -> None:
    """Print results, which are mappings, dataclasses or have a `record()`.

    `readable` prints them for people. By default that is a table of all their keys.
    """
    if as_json:
        encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
        print_json_lines(encode(as_record(result)) for result in results)
    elif as_csv:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(newline="")  # or Windows would double each row's \r
        write_csv(map(as_record, results), data_stream())
    elif readable:
        readable(list(results))
    else:
        print_table(list(map(as_record, results)))


def print_json_lines(lines: Iterable[str]) -> None:
    """Print values that are spelt as JSON already, one on each line."""
    if sys.stdout.isatty():  # JSON itself escapes only the first 32 control characters
        lines = (_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", line) for line in lines)
    sys.stdout.writelines(line + "\n" for line in lines)


def data_stream() -> IO[str]:
    """Standard output, for text in a file format. A terminal gets no control character to obey."""
    return cast(IO[str], _Terminal()) if sys.stdout.isatty() else sys.stdout


class _Terminal(io.TextIOBase):
    def write(self, text: str) -> int:
        lines = text.replace("\r\n", "\n").split("\n")
        sys.stdout.write("\n".join("\t".join(map(printable, x.split("\t"))) for x in lines))
        return len(text)


def as_record(result: Any) -> Record:
    if hasattr(result, "record"):
        return result.record()
    return result if isinstance(result, Mapping) else asdict(result)


def print_table(rows: Sequence[Record], header: bool = True, right: Iterable[str] = ()) -> None:
    """Aligned columns under the first row's keys. Numbers, and the `right` columns, go right."""
    columns = []
    for name in rows[0] if rows else ():
        cells = [printable(cell(row.get(name))) for row in rows]
        flush_right = name in right or (header and all(map(_NUMBER.fullmatch, cells)))
        cells = [printable(name), *cells] if header else cells
        room = max(map(width, cells))
        padded = ((" " * (room - width(text)), text) for text in cells)
        columns.append([pad + text if flush_right else text + pad for pad, text in padded])
    for number, line in enumerate(zip(*columns, strict=True)):
        text = "  ".join(line).rstrip()
        print(styled(text, "1") if header and not number else text)


def cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}"
    return f"{value:,}" if type(value) is int else str(value)


def percent(rate: float) -> str:
    return f"{100 * rate:.2f}"


def printable(text: str) -> str:
    """Text from a corpus, without the control characters that a terminal would obey."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def width(text: str) -> int:
    """How many cells of a terminal it takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def styled(text: str, code: str) -> str:
    """With an ANSI style (1 is bold, 2 is dim), on a terminal only."""
    return f"\x1b[{code}m{text}\x1b[0m" if sys.stdout.isatty() else text
