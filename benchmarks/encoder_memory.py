"""The memory of one `tag --encoder` process over a long text, for `encoder.py --memory`."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from itertools import count

import numpy as np
import psutil
from timing import DATA, SENSEDEX

SAMPLES = 40
RESPELT = 0.02
"""The share of long words that become new ones, each time that the real text comes round again."""


def follow_memory(index, preset, words, thin, folder):
    """Print the resident memory as the words go by, from an empty cache of vectors."""
    text = folder / "endless.txt"
    characters, words_before = write_text(text, words)
    env = os.environ | {"SENSEDEX_CACHE": str(folder / preset)}
    if thin:
        env["HF_HUB_CACHE"] = str(thin_hub(folder / "hub"))
    command = [SENSEDEX, "tag", index, text, "--encoder", preset, "--device", "cpu", "--json"]
    print(f"{preset}{', thin' * thin}: words, MB now, the most MB since the last row, CPU seconds")
    with psutil.Popen(command, stdout=subprocess.PIPE, env=env) as tagging:
        most = shown = 0
        for number, record in enumerate(tagging.stdout):
            if number % 1000:
                continue
            done = words_before[np.searchsorted(characters, json.loads(record)["start"])]
            now = tagging.memory_info().rss
            most = max(most, now)
            if not shown or done >= shown + words / SAMPLES:
                cpu = sum(tagging.cpu_times()[:2])
                print(f"{done:12,}{now / 2**20:7.0f}{most / 2**20:7.0f}{cpu:7.0f}", flush=True)
                most, shown = 0, done
        _, status, usage = os.wait4(tagging.pid, 0)
    if status:
        raise SystemExit("tag failed")
    print(f"{words_before[-1]:,} words; the peak was {usage.ru_maxrss / 2**10:.0f} MB")


def write_text(path, words):
    """Write real paragraphs in a random order, and count the characters and words up to each end.

    They are nearly four million words. In each further round some of them are respelt, so that the
    vocabulary keeps growing and few sentences recur.
    """
    paragraphs, random, lengths = real_paragraphs(), np.random.default_rng(0), []

    def respell(word):
        letters = "".join(random.choice(list("aeiklmnorstu"), 3))
        return word[0] + letters if random.random() < RESPELT else word[0]

    with path.open("w", encoding="utf-8") as file:
        rounds = ((done, n) for done in count() for n in random.permutation(len(paragraphs)))
        while words > 0:
            done, number = next(rounds)
            line = re.sub(r"[a-z]{4,}", respell, paragraphs[number]) if done else paragraphs[number]
            lengths.append((file.write(line + "\n\n"), len(line.split())))
            words -= len(line.split())
    return np.cumsum(lengths, axis=0).T


def real_paragraphs():
    """SemCor, the English lexical samples, the induction task's contexts and WordNet's glosses."""
    sources = {
        "semcor/*/tagfiles/*": "p",
        "line-hard-serve-interest/*.pos": "context",
        "senseval2-lexical-sample/*.xml": "context",
        "senseval3-lexical-sample/English*.xml": "context",
        "semeval2013-induction/*.xml": "(?:context|instance)",
    }
    texts = [
        unescape(re.sub(r"<[^>]*>|_", " ", inside))
        for files, tag in sources.items()
        for path in sorted(DATA.glob(files))
        for inside in re.findall(rf"(?s)<{tag}\b[^>]*>(.*?)</{tag}>", path.read_text("latin-1"))
    ]
    for path in sorted(DATA.glob("wordnet-3.0/data.*")):
        glosses = re.findall(r"(?m)^\d.*?\| (.*)", path.read_text("latin-1"))
        texts += [". ".join(glosses[first : first + 5]) for first in range(0, len(glosses), 5)]
    return [" ".join(text.split()) for text in texts if text.strip()]


def thin_hub(hub):
    """Make a Hugging Face cache in which `small`'s model has one layer, and a narrow one.

    Its answers are poor, but `tag` takes the same path with it, several times as fast.
    """
    from transformers import AutoModel

    from sensedex.vectors.models.blend.encoder.presets import ENGLISH
    from sensedex.vectors.models.blend.encoder.weights import model_folder

    snapshot = model_folder(ENGLISH["small"].contexts)
    repository = snapshot.parents[1]
    shutil.copytree(repository, hub / repository.name)
    model = AutoModel.from_pretrained(
        snapshot, num_hidden_layers=1, intermediate_size=32, ignore_mismatched_sizes=True
    )
    model.save_pretrained(hub / snapshot.relative_to(repository.parent))
    return hub
