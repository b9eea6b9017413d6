"""The workbench on SemCor, once warm: each page, the API, and eight clients at once.

python benchmarks/workbench.py [--index FOLDER] [--seconds 60]
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from timing import DATA, SENSEDEX, sensedex

CLIENTS = 8
REPEATS = 9
SENTENCE = "She sat on the bank and watched the river run past the old plant."


def get(path, **parameters):
    return "GET", f"{path}?{urlencode(parameters)}", None


def tag(text):
    return "POST", "/api/tag", json.dumps({"text": text})


def pages(word):
    return {
        f"Word: {word}": get("/word", q=word),
        f"Concordance: {word}": get("/concordance", q=word),
        f"Concordance: {word}#*, sorted": get("/concordance", q=f"{word}#*", sort="left"),
        f"WordNet: {word}": get("/wordnet", q=word),
        f"Tag and explain: {word}": get("/tag", text=f"They {word} by the river.", at=5),
    }


REQUESTS = {
    "Overview": get("/"),
    "Overview, by senses": get("/", order="senses"),
    **pages("be"),
    **pages("take"),
    **pages("shudder"),
    "Concordance: the": get("/concordance", q="the"),
    "Concordance: a misspelling": get("/concordance", q="intrest"),
    "WordNet: a misspelling": get("/wordnet", q="intrest"),
    "Sentence": get("/sentence/1000"),
    "Evaluate": get("/evaluate"),
    "API: tag a sentence": tag(SENTENCE),
    "API: stats": get("/api/stats", term="be"),
    "API: search": get("/api/search", query="be"),
    "API: senses": get("/api/senses", word="be"),
}


@contextmanager
def serving(index, env=None):
    command = [SENSEDEX, "serve", index, "--port", "0"]
    env = os.environ | (env or {})
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as server,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            line = server.stderr.readline()
            if not (found := re.search(r"http://127\.0\.0\.1:(\d+)/", line)):
                raise SystemExit(line)
            reader.submit(sys.stderr.writelines, server.stderr)
            yield lambda: closing(HTTPConnection("127.0.0.1", int(found[1]), timeout=600))
        finally:
            server.terminate()


def ask(connection, request):
    """The status and the body, and how many milliseconds they took."""
    began = time.perf_counter()
    connection.request(*request, {"Content-Type": "application/json"})
    answer = connection.getresponse()
    return (answer.status, answer.read()), 1000 * (time.perf_counter() - began)


def alone(connect):
    """Time each request, and return the answers."""
    answers = {}
    with connect() as connection:
        for request in (tag("A first text waits for the model."), *pages("stand").values()):
            ask(connection, request)
        print(f"{'milliseconds':<36}{'first':>8}{'median':>8}")
        for name, request in REQUESTS.items():
            results, times = zip(*(ask(connection, request) for _ in range(REPEATS)), strict=True)
            if results[0][0] != 200:
                raise SystemExit(f"{name}: status {results[0][0]}")
            answers[name] = results[0]
            print(f"{name:<36}{times[0]:8.1f}{statistics.median(times):8.1f}", flush=True)
    return answers


def together(connect, answers, seconds):
    """Each client goes round all the requests, from its own starting place."""
    names, end = list(REQUESTS), time.monotonic() + seconds

    def client(number):
        turn, outcomes = number * len(names) // CLIENTS, []
        with connect() as connection:
            while time.monotonic() < end:
                name = names[(turn := turn + 1) % len(names)]
                answer, _ = ask(connection, REQUESTS[name])
                outcomes.append((answer[0] != 200, answer != answers[name]))
        return outcomes

    with ThreadPoolExecutor(CLIENTS) as clients:
        outcomes = [each for some in clients.map(client, range(CLIENTS)) for each in some]
    errors, different = map(sum, zip(*outcomes, strict=True))
    print(
        f"{CLIENTS} clients for {seconds:g} s: {len(outcomes):,} requests, {errors} errors, "
        f"{different} answers unlike a single client's"
    )
    return different


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--index", type=Path, help="an index of SemCor, instead of a new one")
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        index = options.index or Path(folder, "semcor")
        if not options.index:
            sensedex("index", DATA / "semcor", "-o", index, "--wordnet", DATA / "wordnet-3.0")
        with serving(index.absolute()) as connect:
            if together(connect, alone(connect), options.seconds):
                raise SystemExit(1)


if __name__ == "__main__":
    main()
