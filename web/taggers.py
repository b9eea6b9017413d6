"""The models that a request may name, each fitted once and then kept warm."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from ..indexer.errors import SensedexError
from ..indexer.index import Index
from ..vectors.model import Model
from ..vectors.registry import MODELS, model_name
from ..vectors.tagging import Tagger
from .processes import Job

_PREPARED_AT_ONCE = 2
_WARMING_TOKENS = 200


class Taggers:
    def __init__(self, index: Index, default: Model) -> None:
        self.default = model_name(default).rpartition(".")[2]
        self._models: dict[str, str | Model] = {name: name for name in MODELS}
        self._models[self.default] = default
        self._index = index
        self._taggers: dict[str, Future[Tagger]] = {}
        self._jobs: dict[str, Job] = {}
        self._threads = ThreadPoolExecutor(_PREPARED_AT_ONCE)

    @property
    def names(self) -> list[str]:
        return list(self._models)

    def model(self, name: str) -> str | Model:
        """A request only picks from this table: the registry would import a path, or any size."""
        if name not in self._models:
            raise SensedexError(f"unknown model {name!r}; choose from {', '.join(self._models)}")
        model = self._models[name]
        return model if isinstance(model, str) else replace(model)

    def prepare(self, name: str) -> Future[Tagger]:
        """Start on a model unless that is done. Only the event loop's thread calls this."""
        if name not in self._taggers:
            job = self._jobs[name] = Job(_derive, self._index, self.model(name))
            self._taggers[name] = self._threads.submit(self._load, job, name)
        return self._taggers[name]

    async def get(self, name: str, patience: float | None = None) -> Tagger | None:
        """The tagger, or None if it is not ready in time. Waiting for it holds no thread."""
        future = self.prepare(name)
        if not future.done():
            waiting = asyncio.wrap_future(future)
            waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([waiting], timeout=patience)
            if not future.done():
                return None
        if future.exception() and self._taggers.get(name) is future:
            del self._taggers[name]  # so that the next request tries again
        return future.result()

    def close(self) -> None:
        for job in self._jobs.values():
            job.stop()
        self._threads.shutdown(wait=False)

    def _load(self, job: Job, name: str) -> Tagger:
        try:
            job.run()
        except SensedexError as error:
            raise SensedexError(f"the model {name} could not be prepared: {error}") from None
        return _warm(self._index, self.model(name))


def _derive(index: Index, model: str | Model) -> None:
    """What is costly is left in the index's cache, where the server finds it."""
    _warm(index, model)


def _warm(index: Index, model: str | Model) -> Tagger:
    tagger = Tagger(index, model)
    tokens = 1 if tagger.disambiguator.model.transductive else _WARMING_TOKENS
    first = int(index.corpus.target_token[0])
    tagger.tag(index.corpus.original(first, min(first + tokens, index.corpus.tokens)))
    return tagger
