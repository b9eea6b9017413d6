"""The same jobs as a user would write them on Whoosh, scikit-learn, NLTK and gensim.

    python benchmarks/alternatives.py [--warm] NAME ARGUMENT...

Each function gets ready and returns the job, so that it can be timed as a whole process or warm.
Corpora are inline text, the quickest form to read. Nothing else is imported until it is needed.
"""

import re
import sys
from collections import Counter, defaultdict
from itertools import islice
from math import log
from pathlib import Path

TAGGED = re.compile(r"(.*[^\W\d_].*)-[0-9]+")


def untagged(corpus):
    return re.sub(r"-\d+(?=\s)", "", Path(corpus).read_text("utf-8")).lower()


def sentences(corpus):
    """Each line's lowercase forms, and its sense tags by their places."""
    with Path(corpus).open(encoding="utf-8") as lines:
        for line in lines:
            forms = line.lower().split()
            senses = {i: t for i, t in enumerate(forms) if "-" in t and TAGGED.fullmatch(t)}
            for place, sense in senses.items():
                forms[place] = sense.rpartition("-")[0]
            yield forms, senses


def whoosh_index(corpus, folder):
    """Our schema, filled by `add_document`."""
    from sensedex.indexer.storage.whoosh_writer import schema

    from whoosh.index import create_in  # isort: skip

    def job():
        Path(folder).mkdir(exist_ok=True)
        with create_in(folder, schema()).writer(limitmb=512) as writer:
            for forms, senses in sentences(corpus):
                writer.add_document(terms=" ".join(forms), senses=" ".join(senses.values()))

    return job


def _searcher(index):
    """Plain Whoosh opens our index, so it need not build its own first."""
    from whoosh.index import open_dir

    return open_dir(str(next(Path(index).glob("*/*MAIN*.toc")).parent)).searcher()


def whoosh_stats(index, term):
    """Occurrences, documents, idf and entropy. `stats` also gives dispersion and senses."""
    searcher = _searcher(index)

    def job():
        total = searcher.frequency("terms", term)
        counts = searcher.postings("terms", term).items_as("frequency")
        entropy = -sum(count / total * log(count / total) for _, count in counts)
        return total, searcher.doc_frequency("terms", term), searcher.idf("terms", term), entropy

    return job


def whoosh_frequencies(index):
    reader = _searcher(index).reader()
    return lambda: reader.most_frequent_terms("terms", 20)


def whoosh_search(index, corpus, term):
    """The number of hits, and the first 20 sentences from the file, since no field is stored."""
    from whoosh.query import Term

    searcher = _searcher(index)

    def job():
        found = list(islice(searcher.docs_for_query(Term("terms", term)), 20))
        with Path(corpus).open("rb") as file:
            lines = list(islice(file, found[-1] + 1))
        return searcher.frequency("terms", term), [lines[number].decode() for number in found]

    return job


def nltk_concordance(corpus, term):
    from nltk.text import ConcordanceIndex

    index = ConcordanceIndex(untagged(corpus).split())
    return lambda: [found.line for found in index.find_concordance(term)[:20]]


def nltk_frequencies(corpus):
    from nltk import FreqDist

    counts = FreqDist(untagged(corpus).split())
    return lambda: counts.most_common(20)


def nltk_collocations(corpus, term):
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

    finder = BigramCollocationFinder.from_words(untagged(corpus).split(), window_size=4)
    pairs = finder.ngram_fd

    def job():
        finder.ngram_fd = pairs  # a filter replaces it
        finder.apply_ngram_filter(lambda *pair: term not in pair)
        finder.apply_freq_filter(2)
        return finder.nbest(BigramAssocMeasures.dice, 20)

    return job


def nltk_wordnet(word):
    """Needs NLTK_DATA. A line for each synset, which starts with its name."""
    from nltk.corpus import wordnet

    parts = "name", "lemma_names", "definition", "examples", "hypernyms", "hyponyms"
    return lambda: "\n".join(
        " ".join(str(getattr(synset, part)()) for part in parts) for synset in wordnet.synsets(word)
    )


def _gensim_tfidf(corpus):
    from gensim.corpora import Dictionary
    from gensim.models import TfidfModel

    documents = list(map(str.split, untagged(corpus).splitlines()))
    terms = Dictionary(documents)
    return terms, TfidfModel(dictionary=terms)[list(map(terms.doc2bow, documents))]


def gensim_similar(corpus, term):
    from gensim.matutils import corpus2csc
    from sklearn.preprocessing import normalize

    terms, documents = _gensim_tfidf(corpus)
    vectors = normalize(corpus2csc(documents, len(terms)).tocsr())

    def job():
        cosines = vectors @ vectors[terms.token2id[term]].toarray().ravel()
        return [terms[number] for number in (-cosines).argsort()[1:21]]

    return job


def gensim_export(corpus, output):
    from gensim.models import KeyedVectors, LsiModel

    def job():
        terms, documents = _gensim_tfidf(corpus)
        projection = LsiModel(documents, 300, terms, dtype="float32", random_seed=0).projection
        vectors = KeyedVectors(len(projection.s))
        vectors.add_vectors(list(terms.values()), projection.u * projection.s)
        vectors.save_word2vec_format(output)

    return job


def sklearn_split(corpus, folder):
    from sklearn.model_selection import train_test_split

    def job():
        lines = Path(corpus).read_text("utf-8").splitlines(keepends=True)
        train, rest = train_test_split(lines, test_size=0.1, random_state=0)
        for number, part in enumerate([train, *train_test_split(rest, test_size=0.5)]):
            Path(f"{folder}.{number}").write_text("".join(part), "utf-8")

    return job


def _window(forms, place):
    return forms[max(place - 3, 0) : place] + forms[place + 1 : place + 4]


def _sentence_and_collocations(forms, place):
    spans = (-2, -1), (-1, 0), (1, 2), (2, 3), (-2, 0), (-1, 2), (1, 3)
    return forms + [f"{a},{b} {' '.join(forms[max(place + a, 0) : place + b])}" for a, b in spans]


def _examples(corpus, words=None):
    examples = defaultdict(list)
    for forms, senses in sentences(corpus):
        for place, sense in senses.items():
            if words is None or forms[place] in words:
                examples[forms[place]].append((forms, place, sense))
    return examples


def _train(examples, features, *steps):
    """A pipeline for each word, or its sense if it has only one."""
    from sklearn.pipeline import make_pipeline

    experts = {}
    for word, seen in examples.items():
        senses = [sense for _, _, sense in seen]
        experts[word] = senses[0]
        if len(set(senses)) > 1:
            rows = [[word, *features(forms, place)] for forms, place, _ in seen]
            experts[word] = make_pipeline(*(step() for step in steps)).fit(rows, senses)
    return experts


def _predict(expert, features, targets):
    if isinstance(expert, str):
        return [expert] * len(targets)
    return expert.predict([[forms[at], *features(forms, at)] for forms, at, _ in targets])


def _accuracy(experts, features, asked):
    right = Counter(
        answer == sense
        for word in asked.keys() & experts.keys()
        for answer, (_, _, sense) in zip(
            _predict(experts[word], features, asked[word]), asked[word], strict=True
        )
    )
    return right[True] / sum(map(len, asked.values()))


def sklearn_evaluate(corpus, test):
    """The counterpart of `tfidf`: three words either side, and only the words that are tested."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB

    def job():
        asked = _examples(test)
        steps = lambda: TfidfVectorizer(analyzer=list), MultinomialNB
        return _accuracy(_train(_examples(corpus, asked), _window, *steps), _window, asked)

    return job


def _svms(corpus):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.svm import LinearSVC

    steps = lambda: CountVectorizer(analyzer=list, binary=True), LinearSVC
    return _train(_examples(corpus), _sentence_and_collocations, *steps)


def sklearn_train(corpus, test, saved):
    """The counterpart of `blend`: an SVM for every word, saved for later, and tested."""
    import pickle

    def job():
        experts = _svms(corpus)
        Path(saved).write_bytes(pickle.dumps(experts))
        return _accuracy(experts, _sentence_and_collocations, _examples(test))

    return job


def sklearn_induce(corpus, word):
    """Two groups of a word's sentences, in a space of LSA that is fitted on the whole corpus."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize

    def job():
        lines = list(map(str.split, untagged(corpus).splitlines()))
        space = TruncatedSVD(100).fit_transform(TfidfVectorizer(analyzer=list).fit_transform(lines))
        return Counter(KMeans(2).fit_predict(normalize(space[[word in line for line in lines]])))

    return job


def sentence_transformers_induce(corpus, word):
    """Two groups of a word's sentences, by the model that `--encoder small` has downloaded."""
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", local_files_only=True)

    def job():
        lines = Path(corpus).read_text("utf-8").splitlines()
        own = filter(re.compile(rf"(?i)(?<!\S){word}s?-\d").search, lines)
        vectors = model.encode([re.sub(r"-\d+\b", "", line) for line in own])
        return Counter(KMeans(2).fit_predict(vectors))

    return job


def _load(saved):
    import pickle

    return pickle.loads(Path(saved).read_bytes())


def sklearn_test(saved, test):
    experts = _load(saved)
    return lambda: _accuracy(experts, _sentence_and_collocations, _examples(test))


def sklearn_first_tag(corpus, text, output):
    return lambda: _tagging(_svms(corpus), text, output)()


def sklearn_tag(saved, text, output):
    return _tagging(_load(saved), text, output)


def _tagging(experts, text, output):
    """It takes a line for a sentence, knows no lemmas, and gives no confidence."""
    import json

    def job():
        asked = defaultdict(list)
        for number, line in enumerate(Path(text).read_text("utf-8").lower().splitlines()):
            forms = re.findall(r"\w+|\S", line)
            for place, form in enumerate(forms):
                if form in experts:
                    asked[form].append((forms, place, number))
        with Path(output).open("w", encoding="utf-8") as file:
            for word, targets in asked.items():
                senses = _predict(experts[word], _sentence_and_collocations, targets)
                for (_, place, number), sense in zip(targets, senses, strict=True):
                    record = {"sentence": number, "token": place, "word": word, "sense": sense}
                    file.write(json.dumps(record) + "\n")

    return job


if __name__ == "__main__":
    if sys.argv[1] == "--warm":
        from timing import warm

        print(warm(globals()[sys.argv[2]](*sys.argv[3:])))
    else:
        print(globals()[sys.argv[1]](*sys.argv[2:])())
