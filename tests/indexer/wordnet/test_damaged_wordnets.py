"""A wordnet with a line or a field missing or wrong is read, or refused with one line."""

import re
import shutil
from contextlib import suppress

import lexicons
import pytest

from sensedex.indexer import SensedexError, WordNet
from sensedex.indexer.lookup import look_up


def read_all(*paths):
    wordnet = WordNet(*paths)
    found = [entry.record() for word in wordnet.words() for entry in look_up(wordnet, word)]
    WordNet.from_arrays(wordnet.arrays())
    return found + [entry.record() for entry in look_up(wordnet, "geese")]


def damaged(text, field):
    """Yield a text without each line, and with each field left out or changed."""
    for pattern, others in (r".*\n", [""]), (field, ["", "0", "09", "00000003", "s", "\t"]):
        for found in re.finditer(pattern, text):
            yield from (text[: found.start()] + other + text[found.end() :] for other in others)


def test_the_whole_toy_is_read(tmp_path):
    found = read_all(lexicons.write_database(tmp_path / "toy"))
    assert (len(found), found[-1]["sense"]) == (9, "goose%1:05:00::")


@pytest.mark.parametrize("name", [name for name, text in lexicons.DATABASE.items() if text])
def test_a_damaged_database_file(tmp_path, name):
    folder = lexicons.write_database(tmp_path / "toy")
    for text in damaged(lexicons.DATABASE[name], r"\d+|[nvasr@&+~](?= )"):
        (folder / name).write_text(text)
        with suppress(SensedexError):
            assert all(record["sense"] for record in read_all(folder))


def test_a_relation_to_a_missing_synset_stops_tagging_with_one_line(cli, tmp_path):
    nouns = lexicons.DATABASE["data.noun"].replace("@ 00000003", "@ 00000009")
    folder = lexicons.write_database(tmp_path / "toy", {"data.noun": nouns})
    (tmp_path / "text.txt").write_text("The bank is wet.")
    cli("index", "--wordnet", folder, "-o", tmp_path / "index")
    done = cli("tag", tmp_path / "index", tmp_path / "text.txt")
    assert (done.status, "is missing or damaged" in done.err) == (1, True)


def test_a_damaged_zip(tmp_path):
    folder = lexicons.write_database(tmp_path / "toy")
    shutil.make_archive(folder, "zip", folder)
    whole = (path := tmp_path / "toy.zip").read_bytes()
    for place in range(0, len(whole), 7):
        path.write_bytes(whole[:place] + b"\xc9" + whole[place + 1 :])
        with suppress(SensedexError):
            assert len(read_all(path)) == 9
