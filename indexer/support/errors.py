"""The errors that users are meant to read."""

import re
import sys
from collections.abc import Mapping
from importlib.util import find_spec
from os import PathLike
from types import UnionType

_CPU_TORCH = "pip install torch --index-url https://download.pytorch.org/whl/cpu"


class SensedexError(Exception):
    """Something that the user can put right. The message says what, where and how.

    It names a parameter in backticks, as `top`, `folds=3` or `force=True`, so that `in_terms_of`
    can name the flag or the page's field instead. Notices do the same. Advice that needs an
    option which some commands lack comes last, as ", or pass `name` …", and is left out in those.
    """


class InputError(SensedexError):
    """A file cannot be read as what it should be."""

    def __init__(self, path: str | PathLike[str], line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)

    def __str__(self) -> str:
        path, line, problem = self.args
        return f"{path}:{line}: {problem}" if line else f"{path}: {problem}"


class DamagedError(SensedexError):
    """A file that sensedex wrote is missing or has changed."""

    def __str__(self) -> str:
        return f"{self.args[0]} is damaged or missing; restore the index, or rebuild it"


MISFITS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError, AssertionError)
"""What code raises when it is given arrays that do not fit each other."""


def in_terms_of(message: str, names: Mapping[str, str]) -> str:
    """Rewrite the parameters in a message as an interface names them: `folds=3` as `--folds 3`."""

    def rename(found: re.Match[str]) -> str:
        parameter, _, value = found[1].partition("=")
        name = names.get(f"no_{parameter}" if value == "False" else parameter)
        shown = "" if value in ("True", "False") else value.strip("\"'")
        return f"{name} {shown}".rstrip() if name else found[0]

    def if_offered(advice: re.Match[str]) -> str:
        return advice[0] if {advice[1], f"no_{advice[1]}"} & names.keys() else ""

    message = re.sub(r"(?m), or pass `([a-z_]+)[`=].*?(?=, or pass `|; |$)", if_offered, message)
    return re.sub(r"`([a-z_]+(?:=[^`]+)?)`", rename, message)


def check_type(parameter: str, value: object, kind: type | UnionType, expected: str) -> None:
    """Stop unless an argument is of the right type, which `expected` puts in words."""
    if not isinstance(value, kind):
        raise SensedexError(f"`{parameter}` takes {expected}, not {type(value).__name__}")


def require(extra: str, *modules: str) -> None:
    """Stop with the install command unless the modules of an optional extra are there."""
    if missing := [module for module in modules if not find_spec(module)]:
        install = f'pip install ".[{extra}]"'
        if "torch" in missing and sys.platform == "linux":
            install += f" (to avoid torch's 6 GB CUDA build, first run: {_CPU_TORCH})"
        raise SensedexError(
            f'this needs the "{extra}" extra; in the sensedex folder, run: {install}'
        )
