"""A corpus many times the treebank's size, whose vocabulary keeps growing as a real one's does.

python benchmarks/enlarge.py TIMES OUTPUT
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from timing import DATA

HEAPS = 0.65  # the vocabulary grows as the number of tokens to this power
REDRAWN = 0.2


def enlarge(times, output):
    """Each round redraws a fifth of the untagged tokens, and respells some of the rare forms."""
    lines = [line.split() for line in (DATA / "pdt/train.txt").read_text("utf-8").splitlines()]
    bounds = np.cumsum([0, *map(len, lines)]).tolist()
    numbers = {}
    ids = np.array([numbers.setdefault(token, len(numbers)) for line in lines for token in line])
    forms = np.array(list(numbers), object)
    plain = np.array([form.isalpha() for form in forms])
    rare = np.flatnonzero(plain & (np.bincount(ids) <= 3))
    places = np.flatnonzero(plain[ids])
    random = np.random.default_rng(0)
    with Path(output).open("w", encoding="utf-8") as file:
        for done in range(times):
            spelt, tokens = forms.copy(), ids.copy()
            if done:
                new = int(len(forms) * ((done + 1) ** HEAPS - done**HEAPS))
                prefix = "".join(chr(ord("a") + int(digit)) for digit in str(done))
                chosen = random.choice(rare, min(new, len(rare)), replace=False)
                spelt[chosen] = f"q{prefix}" + spelt[chosen]
                redrawn = places[random.random(len(places)) < REDRAWN]
                tokens[redrawn] = ids[random.permutation(redrawn)]
            words = spelt[tokens].tolist()
            file.writelines(" ".join(words[first:end]) + "\n" for first, end in pairwise(bounds))


if __name__ == "__main__":
    enlarge(int(sys.argv[1]), sys.argv[2])
