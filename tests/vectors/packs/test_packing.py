import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from packed import OWN, TEXTS, build

import sensedex
from sensedex import SensedexError
from sensedex.indexer.support import Memo
from sensedex.vectors.packs import slimming
from sensedex.vectors.packs.file import PackFile


@pytest.mark.parametrize("kind", TEXTS)
def test_a_pack_alone_tags_and_explains_as_its_index_does(packed, kind, tmp_path, monkeypatch):
    index, pack = packed(kind)
    expected = sensedex.load(index).tag(TEXTS[kind], top=3)
    assert len(expected) > 1
    (explained, *_) = sensedex.explain(index, expected[0].form, TEXTS[kind])
    monkeypatch.chdir(tmp_path)
    shutil.copy(pack, "copy.pack")
    (tmp_path / "file").touch()
    monkeypatch.setenv("SENSEDEX_CACHE", str(tmp_path / "file/unwritable"))
    tagger = sensedex.load("copy.pack")
    assert tagger.tag(TEXTS[kind], top=3) == expected
    (found, *_) = sensedex.explain(tagger, expected[0].form, TEXTS[kind])
    assert (found.candidates, found.clues) == (explained.candidates, explained.clues)
    assert found.examples == []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["copy.pack", "file"]


def test_whatever_tagging_may_ask_of_the_cache_is_packed(packed):
    """A new entry fails this until `Tagger.prepare` derives it for one of the test's indexes."""
    package = Path(sensedex.vectors.__file__).parent
    asked = {
        name
        for folder in ("features", "targets", "models/blend/channels")
        for path in (package / folder).rglob("*.py")
        for name in re.findall(r'cache\.get\(\s*"([^"]+)"', path.read_text("utf-8"))
    }
    files = [PackFile(packed(kind)[1]) for kind in TEXTS]
    assert len(asked) > 8
    assert [name for name in asked if not any(name in file for file in files)] == []


@pytest.mark.parametrize("kind", ["own", "glossary", "english"])
def test_it_holds_no_sentence_and_no_path(packed, kind):
    _, pack = packed(kind)
    file = PackFile(pack)
    held = [pack.read_bytes()]
    for entry in file._entries:
        for array in file[entry].values():
            held.append(array.tobytes() if hasattr(array, "dtype") else " ".join(array).encode())
    held = b"\n".join(held).lower()
    assert b"bank" in held
    assert bytes(pack.parent).lower() not in held
    sentences = [row.split(",")[1] for row in OWN.splitlines()[1:]]
    others = {word for each in sentences for word in re.findall(r"\w{5,}", each.lower())}
    assert [word for word in others if word.encode() in held] == []


def test_it_starts_with_its_format_and_each_wordnets_notice(packed):
    head = packed("italian")[1].read_bytes()[:600]
    assert re.match(rb"(?s)sensedex pack, format 1\n.*Mini 2.*CC BY 4.0.*Toy English.*CC0", head)


def test_rounded_tables_move_probabilities_only_a_little(packed, tmp_path, monkeypatch):
    index, exact = packed("english")
    monkeypatch.setattr(slimming, "_FEWEST_ROUNDED", 1)
    rounded = sensedex.pack(index, tmp_path / "rounded.pack")
    assert rounded.stat().st_size < exact.stat().st_size
    ours, theirs = (sensedex.load(each).tag(TEXTS["english"]) for each in (rounded, index))
    assert [tag.sense for tag in ours] == [tag.sense for tag in theirs]
    assert np.allclose([t.confidence for t in ours], [t.confidence for t in theirs], atol=0.03)


def test_using_a_pack_spoils_no_later_fit_with_the_same_wordnet(packed, tmp_path, monkeypatch):
    _, pack = packed("english")
    monkeypatch.setattr("sensedex.vectors.features.dictionary._derived", Memo())
    expected = sensedex.load(pack).tag(TEXTS["english"])
    assert sensedex.load(build("english", tmp_path)).tag(TEXTS["english"]) == expected


def test_its_tagger_can_be_pickled(packed):
    tagger = sensedex.load(packed("own")[1])
    assert pickle.loads(pickle.dumps(tagger)).tag(TEXTS["own"]) == tagger.tag(TEXTS["own"])


def test_tag_notices_that_a_pack_was_replaced(packed, tmp_path):
    for kind, word in ("own", "bank"), ("glossary", "MS"):
        path = sensedex.pack(packed(kind)[0], tmp_path / "one.pack")
        assert sensedex.tag(path, "The MS and the bank.")[0].word == word


def test_spacy_uses_it_and_saves_it(packed, tmp_path):
    spacy = pytest.importorskip("spacy")
    import sensedex.vectors.tagging.spacy_component  # noqa: F401

    pack = shutil.copy(packed("english")[1], tmp_path / "english.pack")
    nlp = spacy.blank("en")
    nlp.add_pipe("sensedex", config={"index": str(pack)})
    nlp.to_disk(tmp_path / "pipeline")
    pack.unlink()
    assert spacy.load(tmp_path / "pipeline")("A wide river.")[2]._.sense == "river%1:17:00::"


@pytest.mark.parametrize(
    "settings", [{"model": "tfidf"}, {"model": "bayes"}, {"encoder": "small"}, {"language": "cs"}]
)
def test_what_needs_the_corpus_is_refused_at_once(packed, settings):
    with pytest.raises(SensedexError, match=r"needs the index itself: .*own\.pack is a pack"):
        sensedex.load(packed("own")[1], **settings)


def test_the_baselines_need_no_corpus(packed):
    index, pack = packed("english")
    for model in ("mfs", "first-sense"):
        ours, theirs = (sensedex.tag(each, TEXTS["english"], model) for each in (pack, index))
        assert ours == theirs != []


def test_commands_take_it_or_ask_for_the_index(packed, cli, tmp_path, monkeypatch):
    index, _ = packed("own")
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(TEXTS["own"], "utf-8")
    assert "in mine.pack (0.1 MB)" in cli("pack", index.path, "-o", "mine.pack").out
    expected = cli("tag", index.path, "a.txt", "b.txt", "--json").records
    assert cli("tag", "mine.pack", "a.txt", "b.txt", "--json", "--jobs", "2").records == expected
    assert "bank is river" in cli("explain", "mine.pack", "bank", "Herons by a muddy bank.").out
    refused = [
        ("info", "mine.pack"),
        ("search", "mine.pack", "bank"),
        ("evaluate", "mine.pack", "--folds", "2"),
        ("pack", "mine.pack", "-o", "other.pack"),
        ("tag", "mine.pack", "a.txt", "--least-sure", "2"),
    ]
    for command in refused:
        done = cli(*command)
        assert done.status == 1
        assert re.fullmatch(r"error: .*needs .*index.* mine\.pack is a pack.*\n", done.err)


def test_neither_a_pack_nor_any_other_file_is_lost(packed, cli, tmp_path):
    index, pack = packed("own")
    (text := tmp_path / "notes.txt").write_text("A bank.")
    assert "is not a pack" in cli("pack", index.path, "-o", text).err
    assert "one of the inputs" in cli("tag", pack, text, "-o", pack, "--force").err
    assert text.read_text() == "A bank."
