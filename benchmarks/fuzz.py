"""Fuzz the parsers, with atheris (`pip install atheris`). A fault is any error but our own.

    python benchmarks/fuzz.py -max_total_time=120

Other arguments go to libFuzzer too. An input's first byte chooses the parser. One that fails is
saved as crash-... in the current folder, and giving its name runs it again. `FUZZ_ONLY` in the
environment is a pattern for the file names of the parsers to run, such as `wordnet|glossary`.
"""

import io
import json
import logging
import os
import re
import shutil
import sys
import tempfile
import zipfile
from functools import partial
from importlib import import_module
from pathlib import Path

import atheris
import numpy as np
import openpyxl

with atheris.instrument_imports(include=["sensedex"]):
    from sensedex.evaluate.scoring import read_sense_map, score
    from sensedex.indexer.corpus.formats import FORMATS
    from sensedex.indexer.corpus.inventory import Inventory
    from sensedex.indexer.corpus.readers import read_corpus
    from sensedex.indexer.corpus.readers.metadata import with_metadata
    from sensedex.indexer.corpus.writers import conllu_lines, inline_lines
    from sensedex.indexer.index import Index
    from sensedex.indexer.keys import read_key
    from sensedex.indexer.lookup import look_up
    from sensedex.indexer.support import ArrayFile, SensedexError, save_arrays, user_cache
    from sensedex.indexer.wordnet import WordNet
    from sensedex.vectors.tagging.tagger import Tagger

    for format in FORMATS.values():
        import_module(f"sensedex.indexer.corpus.readers.{format.module}")
    for module in "corpus.readers.table.workbooks", "wordnet.lmf", "wordnet.linking":
        import_module(f"sensedex.indexer.{module}")

TESTS = Path(__file__).resolve().parent.parent / "tests"
SAMPLES = TESTS / "formats"
DOCUMENTS = b'id,text,genre,year\n1,"A bank.\n\nIt shut.",news,2020\n2,My bank.,blog,1999.0\n'
sys.path.append(str(TESTS))
lexicons = import_module("lexicons")
KEY = SAMPLES / "unified.gold.key.txt"


def corpus(path, **options):
    round_trip(read_corpus(path, **options), path)


def round_trip(read, path):
    """Whatever is read must also be written, and come back the same."""
    if not read.tokens:
        return
    assert (read.token_sentence[read.part_token] >= 0).all()
    "".join(inline_lines(read))
    copy = path.with_name("copy.conllu")
    copy.write_text("".join(conllu_lines(read)), encoding="utf-8")
    try:
        again = read_corpus(copy, plain=True)
    except SensedexError as error:
        raise AssertionError("what was written cannot be read") from error
    for name in ("form", "lemma", "pos", "target_token", "target_word", "gold_label", "part_token"):
        assert list(getattr(read, name)) == list(getattr(again, name)), name


def cases(folder):
    """For each parser: a file name, how to read it, and a good file to start from."""
    for sample in sorted(SAMPLES.iterdir()):
        keyed = partial(corpus, key=KEY) if "unified" in sample.name else corpus
        yield sample.name, read_key if sample == KEY else keyed, sample.read_bytes()
    ours = "".join(conllu_lines(read_corpus(SAMPLES / "all-words.xml")))
    yield "ours.conllu", corpus, ours.encode()
    yield "senseval.key", read_key, b"bank.n bank.1 money/3 river/0.5 !! unsure\n"
    yield "plain.txt", partial(corpus, unlabelled=True), b"Dr. Who didn't go.\n\nIt's 3.5 km!\n"
    yield "rows.csv", corpus, b'sentence,word,sense,start\n"A bank, shut.",bank,1,2\n'
    yield "lines.tsv", corpus, b"left\tmatch\tright\tsense\nThe\tbank\tshut.\tmoney\n"
    yield "rows.jsonl", corpus, b'{"sentence": "A bank shut.", "word": "bank", "sense": 1}\n'
    yield "sent.key", partial(keyed_by, SAMPLES / "lexical-sample.xml"), b"bank.n bank.1 river\n"
    yield "rows.json", corpus, b'[{"sentence": "A bank shut.", "word": "bank", "sense": 1}]'
    yield "rows.txt", corpus, b"word\tlemma\ttext\tsense\nbanks\tbank\tThe banks.\t1\n"
    yield "senses.vert", partial(corpus, sense_key="4"), (SAMPLES / "sketch.vert").read_bytes()
    yield "marked.tsv", corpus, b"text\tword\tsense\n'-A <b>bank</b>.\tbank\t2\n"
    yield "rows.xlsx", corpus, (book := workbook())
    for part in ("xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml"):
        yield (
            "part.xml",
            partial(in_workbook, book, part),
            zipfile.ZipFile(io.BytesIO(book)).read(part),
        )
    yield "plus.conllup", corpus, b"# global.columns = ID FORM LId\n1\tbank\tbank-1\n"
    yield "sensemap", graded, b"1a 2 1\n1b 2 1 3 top\n2\n"
    index = Index.build(read_corpus(SAMPLES / "all-words.xml"), folder / "index")
    yield from raw_text_cases()
    yield from wordnet_cases(folder)
    yield from pack_cases()
    yield "where", partial(filtered, documents_index(folder)), b"year>=2020\ngenre!=b*"
    yield "query", partial(asked, index), b'(sh* OR "the shop") AND close_down#* NOT bank%1*'


def raw_text_cases():
    raw = partial(corpus, raw=True)
    yield "raw.txt", raw, b"Phase-1 began. The bank\nshut.\n\nIt's bank_2 now!\n"
    yield (
        "raw.md",
        raw,
        b"---\na: b\n---\n# Bank\n\n- A *b* &amp; [a](b) `c`.\n\n|x|\n|-|\n|y z|",
    )
    yield "raw.html", raw, b"<!doctype html><title>A</title><p>A <b>bank</b>&nbsp;shut.<br>No."
    yield "documents.csv", raw, DOCUMENTS
    yield "documents.jsonl", raw, b'{"id": 1, "text": "A bank.\\n\\nShut.", "tags": ["a"]}\n'
    yield "glossary.csv", glossary, b"term,expansion,definition\nMS,1,a ship\n,sclerosis,\n"
    yield "glossary.jsonl", glossary, b'{"word": "bank", "sense": "river", "gloss": "a slope"}\n'
    yield "metadata.csv", described, b"file,genre,year\ninline.txt,news,2020\n./b.txt,,1999\n"


def glossary(path):
    Inventory.of(read_corpus(path))


def described(path):
    """A corpus with any metadata must be written and read back as any other is."""
    round_trip(with_metadata(read_corpus(SAMPLES / "inline.txt"), path), path)


def documents_index(folder):
    (folder / "dated.csv").write_bytes(DOCUMENTS)
    return Index.build(folder / "dated.csv", folder / "dated")


def filtered(index, path):
    index.search("bank", where=path.read_bytes().decode(errors="replace").split("\n"))


def wordnet_cases(folder):
    database = lexicons.write_database(folder / "database")
    for name in ("data.noun", "data.adj", "index.noun", "index.sense", "noun.exc", "cntlist.rev"):
        content = (database / name).read_bytes()
        yield f"wordnet-{name}", partial(in_database, database / name, content), content
    archive = Path(shutil.make_archive(str(database), "zip", database))
    yield "wordnet.zip", wordnet, archive.read_bytes()
    english = lexicons.write_lmf(folder / "toy.xml", lexicons.ENGLISH)
    italian = lexicons.write_lmf(folder / "mini.xml", lexicons.ITALIAN)
    yield "wordnet-en.xml", wordnet, english.read_bytes()
    yield "wordnet-it.xml", lambda path: wordnet(path, english), italian.read_bytes()
    yield "wordnet-lender.xml", partial(wordnet, italian), english.read_bytes()


def in_database(file, original, path):
    """Put the input in place of one of the database's files."""
    shutil.copyfile(path, file)
    try:
        wordnet(file.parent)
    finally:
        file.write_bytes(original)


def wordnet(*paths):
    """All of a wordnet that opens must be readable, and so must its compact form."""
    try:
        opened = WordNet(*paths)
        for word in [*opened.words(), "banks", "geese"]:
            json.dumps([entry.record() for entry in look_up(opened, word)])
        copy = WordNet.from_arrays(opened.arrays())
        assert len(list(copy.synsets())) == len(list(opened.synsets()))
    finally:
        shutil.rmtree(user_cache() / "wordnets", ignore_errors=True)


def pack_cases():
    for name in "own", "glossary":
        pack = TESTS / f"vectors/packs/format-1/{name}.pack"
        stored = {name: array.copy() for name, array in ArrayFile(pack).items()}
        yield "pack-contents", partial(in_pack, stored, "contents"), stored["contents"].tobytes()
    yield "whole.pack", tagged_with, pack.read_bytes()


def in_pack(stored, part, path):
    """Put the input in place of one array, with its checksum redone."""
    pack = path.with_name("changed.pack")
    save_arrays(pack, stored | {part: np.fromfile(path, np.uint8)})
    tagged_with(pack)


def tagged_with(pack):
    Tagger(pack).tag("The bank of the river. MS is an illness.")


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["sentence", "word", "sense"], ["A bank.", "bank", 1.1], ["My bank."]]:
        book.worksheets[0].append(row)
    book.worksheets[0]["C2"].number_format = "0.00"
    book.worksheets[0].merge_cells("B2:B3")
    book.save(file)
    return file.getvalue()


def in_workbook(book, part, path):
    """Put the input in place of one part, since a changed zip file seldom passes its checksums."""
    changed = path.with_name("changed.xlsx")
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            new.writestr(name, path.read_bytes() if name == part else old.read(name))
    corpus(changed)


def graded(path):
    senses = read_sense_map(path)
    for grain in ("coarse", "mixed"):
        for label in senses:
            assert 0 <= score({"t": ["1a", "1b"]}, {"t": {label: 1.0}}, senses, grain).correct <= 1


def asked(index, path):
    """A query that parses must also be answered, with lines that hold their match."""
    query = path.read_bytes().decode(errors="replace")
    assert all(line.match for line in index.search(query, sort="left"))


def keyed_by(xml, key):
    read_corpus(xml, key=key)


def main():
    logging.disable()
    with tempfile.TemporaryDirectory() as name:
        seeds, folder = Path(name, "seeds"), Path(name)
        seeds.mkdir()
        os.environ["SENSEDEX_CACHE"] = str(folder / "cache")
        only = os.environ.get("FUZZ_ONLY", "")
        parsers = [case for case in cases(folder) if re.search(only, case[0])]
        for number, (name, parse, content) in enumerate(parsers):
            (folder / name).write_bytes(content)
            parse(folder / name)  # from a start that is refused, the fuzzer would not get far
            (seeds / str(number)).write_bytes(bytes([number]) + content)

        def one_input(data):
            name, parse, _ = parsers[data[0] % len(parsers) if data else 0]
            (folder / name).write_bytes(data[1:])
            try:
                parse(folder / name)
            except SensedexError as error:
                assert str(error)

        replaying = any(not argument.startswith("-") for argument in sys.argv[1:])
        atheris.Setup([*sys.argv, "-timeout=10", *([] if replaying else [str(seeds)])], one_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
