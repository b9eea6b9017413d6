"""What a reader may need to be told about a file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...support import PathName, checked_encoding

if TYPE_CHECKING:
    from ..labels import Resolver


@dataclass(frozen=True)
class ReadOptions:
    """How files are read. `read_corpus` describes the fields."""

    format: str | None = None
    encoding: str | None = None
    key: PathName | None = None
    columns: Mapping[str, str] | None = None
    sense_key: str | None = None
    language: str | None = None
    plain: bool = False
    unlabelled: bool = False
    skip_bad_rows: bool = False
    known: "Resolver | None" = None
    raw: bool = False
    text_field: str | None = None
    metadata: PathName | None = None

    def __post_init__(self) -> None:
        checked_encoding(self.encoding)
        if self.text_field:
            object.__setattr__(self, "raw", True)

    @property
    def wants_gold(self) -> bool:
        return not (self.plain or self.unlabelled)
