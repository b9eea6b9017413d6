import platformdirs
import pytest
import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from sensedex.indexer.support import SensedexError, user_cache
from sensedex.indexer.text.lemma_tables import _dictionary, make_lemmatizer


def test_a_kept_table_is_the_dictionary_and_no_more(tmp_path, monkeypatch):
    monkeypatch.setenv("SENSEDEX_CACHE", str(tmp_path))
    expected = DefaultDictionaryFactory().get_dictionary("cy")
    _dictionary("cy")
    (kept,) = tmp_path.rglob("*.arrays")
    written = kept.stat().st_mtime_ns
    table = _dictionary("cy")
    assert kept.stat().st_mtime_ns == written
    assert len(table) == len(expected)
    assert dict(table) == dict(expected)
    for form in list(expected)[::50]:
        for near in (form[1:], form[:-1], f"{form}x"):
            assert table.get(near) == expected.get(near)


def test_lemmas_are_simplemmas_whether_or_not_a_table_can_be_kept(tmp_path, monkeypatch):
    forms = ["Banks", "gave", "mice", "river-banks", "don't", "unheardofnesses", "1990s"]
    expected = [simplemma.lemmatize(form, "en") for form in forms]
    assert [make_lemmatizer("en").lemmatize(form, "en") for form in forms] == expected
    (tmp_path / "file").touch()
    monkeypatch.setenv("SENSEDEX_CACHE", str(tmp_path / "file" / "cache"))
    assert [make_lemmatizer("en").lemmatize(form, "en") for form in forms] == expected


def test_lemmas_need_no_home_folder(monkeypatch):
    def no_home(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("SENSEDEX_CACHE")
    monkeypatch.setattr(platformdirs, "user_cache_path", no_home)
    with pytest.raises(SensedexError, match="set SENSEDEX_CACHE"):
        user_cache()
    assert make_lemmatizer("en").lemmatize("mice", "en") == "mouse"
