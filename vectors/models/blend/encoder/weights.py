"""Finding a pretrained model, on disk or on the Hugging Face hub, and loading it safely."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from xxhash import xxh3_64

from .....indexer.support import SensedexError, log

# Data only: nothing that is fetched holds code or pickles.
_FILES = [
    "config.json",
    "model*.safetensors",
    "model.safetensors.index.json",
    "tokenizer*",
    "vocab*",
    "merges.txt",
    "special_tokens_map.json",
    "sentencepiece.bpe.model",
]
# How a model for sentence-transformers makes one vector of a text.
_MODULES = "modules.json"
_DOWNLOADS = [*_FILES, _MODULES, "*Pooling/config.json"]
_POOLINGS = ("mean", "max", "cls", "lasttoken")


def model_folder(name: str) -> Path:
    """A local folder, else the hub's model of that name, downloaded if it is not here yet."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _downloaded(name) or _download(name)
    if not _is_whole(folder):
        raise _no_weights(name)
    return folder


def fingerprint(folder: Path) -> str:
    """Changes when the model does, and not when it is moved."""
    digest = xxh3_64()
    for path in sorted(folder.iterdir()):
        if _wanted(path.name) and path.is_file():
            with path.open("rb") as file:
                while block := file.read(2**20):
                    digest.update(block)
    return digest.hexdigest()


def load_tokenizer(folder: Path, known: bool = False) -> Any:
    """Load a model's tokenizer. That of a `known` model is read from its `tokenizer.json`."""
    if known:
        from tokenizers import Tokenizer

        with loading(folder):
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    else:
        from transformers import AutoTokenizer

        tokenizer = getattr(_load(AutoTokenizer, folder), "backend_tokenizer", None)
    # Where its files are missing, the library makes a tokenizer that knows only its own marks.
    if tokenizer is None or tokenizer.get_vocab_size() <= len(tokenizer.get_added_tokens_decoder()):
        raise SensedexError(f"{folder} has no tokenizer.json; save its tokenizer there too")
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[MASK]" in a user's text is only text
    return tokenizer


def load_model(folder: Path) -> Any:
    from transformers import AutoModel

    model, report = _load(AutoModel, folder, use_safetensors=True, output_loading_info=True)
    # The library fills missing weights with random numbers. Only the pooler's are never used.
    if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
        raise SensedexError(f"{folder} lacks weights such as {missing[0]}; choose another model")
    model = (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
    if not _reads_ahead(model):
        raise SensedexError(
            f"the model in {folder} is a decoder, which cannot see what follows a target; "
            "choose an encoder, such as small or base"
        )
    return model


def read_pooling(folder: Path) -> str:
    """Return the pooling that a sentence model declares, or `mean` for a model with none."""
    modules, declared = folder / _MODULES, []
    try:
        for module in json.loads(modules.read_bytes()) if modules.is_file() else ():
            kind = module["type"].rpartition(".")[2]
            if kind == "Pooling":
                config = json.loads((folder / module["path"] / "config.json").read_bytes())
                declared += _pooling_modes(config)
            elif kind not in ("Transformer", "Normalize"):
                declared.append(f"a {kind} layer")
    except (OSError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise SensedexError(
            f"cannot read how the model in {folder} pools a sentence ({_first_line(error)}); "
            "a damaged download has to be deleted"
        ) from None
    pooling = " and ".join(declared) or "mean"
    if pooling not in _POOLINGS:
        raise SensedexError(
            f"the model in {folder} pools a sentence by {pooling}, and glosses can be read only "
            f"by one of {', '.join(_POOLINGS)}; choose another model"
        )
    return pooling


def _pooling_modes(config: dict[str, Any]) -> list[str]:
    """sentence-transformers writes either the modes' names, or a flag for each."""
    if modes := config.get("pooling_mode"):
        return [modes] if isinstance(modes, str) else modes
    flags = [name for name, on in config.items() if on and name.startswith("pooling_mode_")]
    return [re.sub(r"pooling_mode_|_tokens?$", "", name) for name in flags]


def _reads_ahead(model: Any) -> bool:
    """Try whether a piece's state depends on a later piece, as no setting says for all models."""
    import torch

    pieces = torch.tensor([[5, 6, 7], [5, 6, 8]])
    with torch.no_grad():
        output = model(input_ids=pieces, attention_mask=torch.ones_like(pieces))
    return not torch.allclose(*output.last_hidden_state[:, 1], rtol=0, atol=1e-6)


def read_width(folder: Path) -> int:
    """The size of the model's hidden states."""
    with suppress(ValueError, LookupError):  # this spares a run that encodes nothing the import
        return json.loads((folder / "config.json").read_bytes())["hidden_size"]
    return load_model(folder).config.hidden_size


def _load(loader: Any, folder: Path, **options: Any) -> Any:
    with loading(folder), _quietly():
        return loader.from_pretrained(
            folder, trust_remote_code=False, local_files_only=True, **options
        )


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a model's files into one line."""
    try:
        yield
    except Exception as error:  # each file's parser has errors of its own
        raise SensedexError(
            f"cannot load the encoder in {folder} ({_first_line(error)}); code that comes with a "
            "model is never run, and a damaged download has to be deleted"
        ) from None


def _wanted(name: str) -> bool:
    return any(fnmatch(name, pattern) for pattern in _FILES)


def _is_whole(folder: Path) -> bool:
    """Whether all the weights that the library would open are there, and are safetensors."""
    try:
        # The library takes the names in these two files on trust, even those of pickles.
        config = json.loads((folder / "config.json").read_bytes())
        names = [config.get("transformers_weights") or "model.safetensors"]
        if names == ["model.safetensors"] and not (folder / names[0]).is_file():
            shards = json.loads((folder / "model.safetensors.index.json").read_bytes())
            names = set(shards["weight_map"].values())
        return all(
            fnmatch(name, "model*.safetensors") and (folder / name).is_file() for name in names
        )
    except (OSError, ValueError, LookupError, AttributeError, TypeError):
        return False


def _no_weights(name: str) -> SensedexError:
    return SensedexError(
        f"{name} needs a config.json and all its weights as model.safetensors; other formats can "
        "run code, so they are not loaded: choose another model, or save this one with "
        "save_pretrained()"
    )


def _downloaded(name: str) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except (OSError, ValueError):
        return None
    return folder if _is_whole(folder) else None


def fetch_pooling(name: str, folder: Path) -> None:
    """Complete a download with the model's pooling, which transformers alone leaves behind.

    The hub's cache remembers a file that does not exist, so this goes online only once.
    """
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if Path(name).expanduser().is_dir() or try_to_load_from_cache(
        name, _MODULES, None, folder.name
    ):
        return
    try:
        with _quietly():
            for file in ("1_Pooling/config.json", _MODULES):
                with suppress(RemoteEntryNotFoundError):
                    hf_hub_download(name, file, revision=folder.name)
    except Exception as error:  # the hub lets its HTTP client's own errors through
        raise SensedexError(
            f"cannot find out how {name} pools a sentence ({_first_line(error)}); check the "
            f"connection, or name its folder, {folder}, to use the mean"
        ) from None


def _download(name: str) -> Path:
    from huggingface_hub import constants, snapshot_download

    try:
        with _quietly():
            files = snapshot_download(name, allow_patterns=_DOWNLOADS, dry_run=True)
        if not any(file.filename.endswith(".safetensors") for file in files):
            raise _no_weights(name)
        megabytes = sum(file.file_size or 0 for file in files if file.will_download) / 1e6
        log.info(
            f"Downloading {name} ({megabytes:,.0f} MB) from {constants.ENDPOINT} "
            f"into {constants.HF_HUB_CACHE}"
        )
        # The weights come last, so that a download cut short is never taken for a whole one.
        with _quietly():
            snapshot_download(name, allow_patterns=_DOWNLOADS, ignore_patterns=["*.safetensors"])
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except SensedexError:
        raise
    except Exception as error:  # the hub lets its HTTP client's own errors through
        raise SensedexError(
            f"the encoder {name!r} is no folder and cannot be downloaded ({_first_line(error)}); "
            "give small, base, a Hugging Face model's name or a folder, and check the connection"
        ) from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")


@contextmanager
def _quietly() -> Iterator[None]:
    """Without the libraries' progress bars, and their reports on weights that we do not use."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if bars:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
