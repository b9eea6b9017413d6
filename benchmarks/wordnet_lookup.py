"""`sensedex wordnet bank` as a whole process, beside the same look-up through NLTK."""

import json
import shutil
import tempfile
from pathlib import Path

from timing import DATA, alternative, report, sensedex


def main():
    with tempfile.TemporaryDirectory() as nltk_data:
        folder = shutil.copytree(DATA / "wordnet-3.0", Path(nltk_data, "corpora", "wordnet"))
        folder.chmod(0o700)
        theirs = alternative("nltk_wordnet", "bank", env={"NLTK_DATA": nltk_data}, repeat=3)
        ours = sensedex("wordnet", "bank", "--wordnet", folder, repeat=3)
        records = sensedex("wordnet", "bank", "--wordnet", folder, "--json").output.splitlines()
    names = [json.loads(record)["synset"] for record in records]
    assert names == [line.split()[0] for line in theirs.output.splitlines()]
    report("wordnet bank", ours, NLTK=theirs)


if __name__ == "__main__":
    main()
