"""What everything.py times: each job as a command, in the library, in the API, and elsewhere.

Arguments are split at spaces, and then `{name}` is filled in from the workload.
"""

from dataclasses import dataclass, field

REAL = ("treebank", "semcor")


@dataclass(frozen=True)
class Job:
    name: str
    command: str
    library: str = ""
    """A function of library.py, with its arguments."""
    api: str = ""
    alternatives: dict[str, str] = field(default_factory=dict)
    """Functions of alternatives.py, with their arguments."""
    lead: dict[str, float] = field(default_factory=dict)
    """How many times as fast as an alternative it should be on the treebank, if not twice."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The most that the command should take, by corpus."""
    megabytes: dict[str, float] = field(default_factory=dict)
    api_seconds: float = 0.2
    growth: float = 12
    """The most times as long that it should take on ten times the tokens."""
    only: tuple[str, ...] = ()
    """The corpora that it makes sense on, if not all."""
    quick: tuple[str, ...] | None = None
    """The corpora that it runs on without --slow, if not all."""
    slow_alternatives: bool = False
    """Whether they take minutes on a real corpus, and so wait for --slow."""
    cold: bool = False
    """Whether the index's cache and the user's are deleted before each run."""


FLAT = 1.2  # no slower, but for noise


def look_up(name, term, alternatives, seconds, parameter):
    command = name.partition(",")[0]
    return Job(
        name,
        f"{command} {{index}} {term}",
        f"query {{index}} {command} {term}",
        f"/api/{command}?{parameter}={term}",
        alternatives,
        lead={"NLTK": 5},
        seconds=seconds,
        growth=FLAT,
    )


def stats(name, term):
    seconds = dict.fromkeys(("sample", *REAL, "treebank-x10"), 0.4)
    return look_up(name, term, {"Whoosh": f"whoosh_stats {{index}} {term}"}, seconds, "term")


def search(name, term):
    others = {
        "Whoosh": f"whoosh_search {{index}} {{inline}} {term}",
        "NLTK": f"nltk_concordance {{inline}} {term}",
    }
    return look_up(name, term, others, {"treebank": 0.7}, "query")


def induce_with_encoder(name, word, corpora):
    call = f"sentence_transformers_induce {{inline}} {word.removesuffix('.n')}"
    return Job(
        name,
        f"induce {{index}} {word} --senses 2 --encoder small",
        alternatives={"sentence-transformers": call},
        only=corpora,
        cold=True,
    )


JOBS = [
    Job("help", "--help", seconds={"sample": 0.4}, only=("sample",)),
    Job("demo", "demo -o {folder}/demo", only=("sample",)),
    Job(
        "index",
        "index {corpus} -o {index} --force {options}",
        "index {corpus} {folder}/second",
        alternatives={"Whoosh": "whoosh_index {inline} {folder}/whoosh"},
        lead={"Whoosh": 4},
        seconds={"treebank": 4, "semcor": 10},
        megabytes={"treebank": 500, "treebank-x49": 4e9 / 2**20},
    ),
    Job(
        "index, raw text",
        "index {inputs}/long.txt -o {folder}/raw --force --language {language}",
        only=("sample", *REAL),
    ),
    Job("info", "info {index}", "query {index} info"),
    Job(
        "split",
        "split {corpus} -o {folder}/parts --force",
        "split {corpus} {folder}/parts",
        alternatives={"scikit-learn": "sklearn_split {inline} {folder}/part"},
        only=("sample", "treebank", "treebank-x10"),
    ),
    stats("stats, rare term", "{rare}"),
    stats("stats, commonest term", "{commonest}"),
    Job(
        "stats, frequency list",
        "stats {index}",
        "query {index} frequencies",
        "/api/stats",
        {"Whoosh": "whoosh_frequencies {index}", "NLTK": "nltk_frequencies {inline}"},
    ),
    search("search, rare term", "{rare}"),
    search("search, commonest term", "{commonest}"),
    Job(
        "collocations",
        "collocations {index} {commonest}",
        "query {index} collocations {commonest}",
        alternatives={"NLTK": "nltk_collocations {inline} {commonest}"},
        lead={"NLTK": 5},
        seconds={"treebank": 0.7},
    ),
    Job(
        "senses",
        "senses {index} {word}",
        "query {index} senses {word}",
        "/api/senses?word={word}",
        seconds={"treebank": 0.7},
    ),
    Job("senses, shares by a field", "senses {partly} {word} --by half"),
    Job("labels", "labels {partly} --csv"),
    Job("relabel", "relabel {partly} {word} sense0 --to renamed"),
    Job(
        "induce",
        "induce {index} {word} --senses 2",
        alternatives={"scikit-learn": "sklearn_induce {inline} {word}"},
    ),
    induce_with_encoder("induce, encoder", "bank", ("sample", "semcor")),
    induce_with_encoder("induce, encoder, a frequent word", "time.n", ("semcor",)),
    Job(
        "similar, rare term",
        "similar {index} {rare}",
        "query {index} similar {rare}",
        alternatives={"gensim": "gensim_similar {inline} {rare}"},
    ),
    Job(
        "similar, commonest term",
        "similar {index} {commonest}",
        "query {index} similar {commonest}",
        alternatives={"gensim": "gensim_similar {inline} {commonest}"},
        seconds={"treebank": 1.5},
    ),
    Job(
        "export, lsa",
        "export {index} -o {folder}/vectors.txt",
        alternatives={"gensim": "gensim_export {inline} {folder}/vectors.txt"},
        quick=("sample", "treebank"),
        slow_alternatives=True,
        cold=True,
    ),
    Job(
        "wordnet",
        "wordnet bank --wordnet {wordnet}",
        "wordnet {wordnet} bank",
        alternatives={"NLTK": "nltk_wordnet bank"},
        lead={"NLTK": 5},
        only=("semcor",),
    ),
    Job(
        "score",
        "score {unified}/ALL.gold.key.txt {unified}/systems/esc.key",
        "score {unified}/ALL.gold.key.txt {unified}/systems/esc.key",
        only=("semcor",),
    ),
    Job(
        "evaluate, tfidf",
        "evaluate {index} {test} --model tfidf",
        "evaluate {index} {test} tfidf",
        alternatives={"scikit-learn": "sklearn_evaluate {inline} {inline_test}"},
        seconds={"treebank": 2},
        megabytes={"treebank": 500},
    ),
    Job("curve, tfidf", "curve {index} {test} --model tfidf", quick=("sample", "treebank")),
    Job(
        "experiment",
        "experiment -inputFilePath {corpus} --logs {folder}/log",
        only=("treebank", "treebank-x10"),
        quick=("treebank",),
    ),
    Job(
        "tune",
        "tune {index} {test} --senses 2+ --restart --results {folder}/results.jsonl",
        seconds={"treebank": 90},
        quick=("sample",),
    ),
    Job(
        "evaluate, blend's first use",
        "evaluate {index} {test}",
        alternatives={"scikit-learn": "sklearn_train {inline} {inline_test} {saved}"},
        seconds={"treebank": 20, "semcor": 45},
        megabytes={"semcor": 3000},
        cold=True,
    ),
    Job(
        "evaluate, blend",
        "evaluate {index} {test}",
        "evaluate {index} {test} blend",
        alternatives={"scikit-learn": "sklearn_test {saved} {inline_test}"},
    ),
    Job(
        "tag, from a new index to the first sentence",
        "tag {index} {inputs}/sentence.txt --json",
        alternatives={"scikit-learn": "sklearn_first_tag {inline} {inputs}/sentence.txt {output}"},
        quick=("sample", *REAL),
        cold=True,
    ),
    Job(
        "tag, a sentence",
        "tag {index} {inputs}/sentence.txt --json",
        "tag {index} {inputs}/sentence.txt",
        "/api/tag",
        {"scikit-learn": "sklearn_tag {saved} {inputs}/sentence.txt {output}"},
        seconds=dict.fromkeys(REAL, 1.5),
        api_seconds=0.02,
    ),
    Job(
        "tag, 200,000 tokens",
        "tag {index} {inputs}/long.txt --json -o {output}",
        "tag {index} {inputs}/long.txt",
        alternatives={"scikit-learn": "sklearn_tag {saved} {inputs}/long.txt {output}"},
    ),
    Job(
        "tag, 145,060 lemmatised targets",
        "tag {index} {inputs}/20.xml --json -o {output}",
        alternatives={"pywsd": "--lesk 20"},
        seconds={"semcor": 145_060 / 13_000},
        only=("semcor",),
    ),
    Job("explain", "explain {index} {word} {sentence}", "explain {index} {word} {sentence}"),
    Job("pack", "pack {index} -o {folder}/index.pack"),
]
