from typing import Any

from .. import options
from ..output import percent, print_table, show


def evaluate(
    index: options.IndexName,
    tests: options.Corpora,
    model: options.ModelNames = None,
    window: options.Window = None,
    no_backoff: options.NoBackoff = False,
    seed: options.Seed = 0,
    encoder: options.Encoder = None,
    device: options.Device = None,
    senses: options.Senses = None,
    wordnet: options.WordNetPath = None,
    format: options.Format = None,
    encoding: options.Encoding = None,
    key: options.Key = None,
    columns: options.Columns = None,
    sense_key: options.SenseKey = None,
    as_json: options.Json = False,
    as_csv: options.Csv = False,
) -> None:
    """Score models on a test corpus, beside the baselines.

    Example: sensedex evaluate pdt dev.txt --model tfidf --model pmi --senses 2+
    """
    from ...evaluate import evaluation
    from ...indexer.index import Index
    from ...indexer.readers import read_corpus
    from ...vectors.disambiguator import fit
    from ...vectors.view import IndexView

    view = IndexView(Index(index, wordnet))
    models = options.choose_models(model, window, seed, encoder, device)
    how = options.reading(format, encoding, key, columns, sense_key, view.analyzer.language)
    test = read_corpus(*tests, **how)
    evaluation.notice_overlap(view, test)
    fitted = (fit(each, view, backoff=not no_backoff) for each in models)
    show([evaluation.evaluate(each, test, senses) for each in fitted], as_json, as_csv, _tables)


def _tables(results: list[Any]) -> None:
    for result in results:
        print(result.model)
        print_table(
            [_row(name, part) for name, part in {"all": result, **result.by_senses}.items()]
        )
        print(result.signature)


def _row(senses: str, part: Any) -> dict[str, Any]:
    rates = {name: getattr(part, name) for name in ("precision", "recall", "f1", "coverage")}
    return {
        "senses": senses,
        "targets": part.instances,
        **{name: percent(rate) for name, rate in (rates | part.baselines).items()},
        "95 %": "-".join(map(percent, part.ci95)),
    }
