import csv
import gzip
import pickle
import re
import sys

import pytest
from lexicons import ENGLISH, ITALIAN, write_lmf

from sensedex.indexer.lookup import look_up
from sensedex.indexer.support import DamagedError, InputError, SensedexError, user_cache
from sensedex.indexer.wordnet import WordNet, opening

wn = pytest.importorskip("wn")

UNCOUNTED = re.sub(r"<Count>\d+</Count>", "", ENGLISH)


@pytest.fixture(autouse=True)
def no_other_wordnet(monkeypatch):
    monkeypatch.setattr(opening, "usual_places", list)


@pytest.fixture
def english(tmp_path):
    return write_lmf(tmp_path / "english.xml", ENGLISH)


@pytest.fixture
def italian(tmp_path):
    return write_lmf(tmp_path / "italian.xml", ITALIAN)


def test_english_senses_are_named_by_their_keys(english):
    wordnet = WordNet(english)
    assert (wordnet.title, wordnet.language) == ("Toy English 1", "en")
    assert wordnet.keys("bank.n") == ("bank%1:14:00::", "bank%1:17:01::")
    synset = wordnet.synset("bank%1:14:00::")
    assert synset.keys == ("banker's_house%1:14:00::", "bank%1:14:00::")
    assert (synset.name, synset.examples) == ("banker's_house.n.01", ("the bank turned us down",))
    assert wordnet.synset_by_id(synset.relations[0][1]).keys == ("firm%1:14:00::",)
    assert wordnet.readings("undid") + wordnet.readings("Banks") == ["undo.v", "bank.n"]
    assert wordnet.synset("shut%2:35:00::").ili == ""
    assert look_up(wordnet, "toy-00000002-n")[0].synset == synset


def test_a_senses_relation_is_not_its_synonyms(english):
    wordnet = WordNet(english)
    assert look_up(wordnet, "open")[0].record()["relations"] == {"antonym": ["close.v.01"]}
    assert look_up(wordnet, "undo")[0].links == {}


@pytest.mark.parametrize("order", [1, -1])
def test_another_language_borrows_by_interlingual_id(english, italian, order):
    wordnet = WordNet(*[italian, english][::order])
    assert wordnet.keys("banco.n") == ("mini-lender", "mini-shore", "mini-seat")
    assert list(map(wordnet.tag_count, wordnet.keys("banco.n"))) == [34, 2, 0]
    lender, _, seat = map(wordnet.synset, wordnet.keys("banco.n"))
    assert (lender.name, lender.definition) == ("banco.n.01", "a firm that lends money")
    assert (lender.lexicographer_file, lender.english.lemmas[1]) == ("noun.group", "bank")
    assert lender.relations == (("hypernym", "mini-group"),)  # it has no word for a firm
    assert wordnet.synset_by_id(lender.english.relations[0][1]).lemmas == ("firm",)
    assert (seat.definition, seat.english) == ("un sedile lungo", None)
    assert wordnet.signature != WordNet(italian).signature
    assert "mini-gap" not in wordnet
    assert "toy-00000002-n" not in wordnet
    assert wordnet.frequencies == "the tag counts of Toy English 1"
    assert re.fullmatch("Mini 2\nCC BY 4.0\n+Toy English 1\nCC0", wordnet.notice)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("Banchi", ["banco.n"]),
        ("aprivano", ["aprire.v"]),
        ("casse di risparmio", ["cassa_di_risparmio.n"]),
        ("COMUNITA\u0300", ["comunità.n"]),
        ("bancos", []),
        ("ma", []),
        ("comunit\udcc3", []),
    ],
)
def test_forms_go_through_the_languages_lemmatiser(english, italian, form, words):
    assert WordNet(italian, english).readings(form) == words


def test_a_language_without_a_lemmatiser_sheds_its_endings(tmp_path):
    basque = ITALIAN.replace('"it"', '"eu"').replace("fiume", "etxe")
    wordnet = WordNet(write_lmf(tmp_path / "eu.xml", basque))
    assert [wordnet.readings(form) for form in ("etxearen", "etxebizitzarentzat")] == [
        ["etxe.n"],
        [],
    ]


def test_a_lexicons_own_counts_come_before_the_english(english, tmp_path):
    counted = ITALIAN.replace('"mini-seat"/>', '"mini-seat"><Count>7</Count></Sense>')
    wordnet = WordNet(write_lmf(tmp_path / "counted.xml", counted), english)
    assert list(map(wordnet.tag_count, wordnet.keys("banco.n"))) == [7, 0, 0]


def test_without_any_counts_frequencies_are_estimated(italian, tmp_path):
    wordnet = WordNet(italian, write_lmf(tmp_path / "uncounted.xml", UNCOUNTED))
    assert wordnet.keys("banco.n") == ("mini-lender", "mini-shore", "mini-seat")
    assert wordnet.frequencies == "estimates from the senses and examples of Toy English 1"
    assert wordnet.tag_count("mini-lender") > look_up(wordnet, "banco")[0].tag_count == 0


def test_counts_that_it_lacks_come_from_a_wordnet_at_hand(data, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "usual_places", lambda: [tmp_path, data / "wordnet-3.0"])
    wordnet = WordNet(write_lmf(tmp_path / "uncounted.xml", UNCOUNTED))
    assert list(map(wordnet.tag_count, wordnet.keys("bank.n"))) == [25, 20]
    assert "Princeton" in wordnet.notice


def test_every_way_to_give_a_wordnet_reads_the_same(english, italian, tmp_path, monkeypatch):
    first = WordNet(italian, english)
    (tmp_path / "it.xml.gz").write_bytes(gzip.compress(italian.read_bytes()))
    (tmp_path / "crlf.xml").write_bytes(italian.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    wn.add(english, progress_handler=None)
    for other in (
        WordNet(tmp_path / "it.xml.gz", english),
        WordNet(tmp_path / "crlf.xml", english),
        WordNet(write_lmf(tmp_path / "both.xml", ENGLISH, ITALIAN)),
        WordNet(italian, "toy:1"),
        pickle.loads(pickle.dumps(first)),
        pickle.loads(pickle.dumps(WordNet.from_arrays(first.arrays("x."), "x."))),
    ):
        assert look_up(other, "banchi") == look_up(first, "banchi")
    with pytest.raises(InputError, match=r"nor a lexicon of wn's, which has toy:1"):
        WordNet("toy:9")


def test_a_file_is_converted_once_and_again_if_it_or_its_cache_changes(english, monkeypatch):
    WordNet(english)
    with monkeypatch.context() as without_wn:
        without_wn.setitem(sys.modules, "wn", None)
        assert WordNet(english).keys("river.n")
        with pytest.raises(SensedexError, match=r"\[wn\]"):
            WordNet(write_lmf(english, ENGLISH.replace("river", "stream")))
    assert WordNet(english).keys("stream.n")
    for cached in user_cache().rglob("wordnet-*.arrays"):
        if cached.stat().st_size < 10**5:
            cached.write_bytes(b"?" + cached.read_bytes()[1:])
    assert WordNet(english).keys("stream.n")


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("cut.xml", lambda xml: xml[:900], r"not WN-LMF \(.*line \d+"),
        ("bom.xml", lambda xml: b"\xef\xbb\xbf" + xml, "no byte order mark"),
        ("other.xml", lambda _: b"<corpus/>", "not WN-LMF"),
        ("bare.xml", lambda xml: xml.replace(b' email="-"', b""), "attribute: email"),
        ("lost.xml", lambda xml: xml.replace(b'id="toy-00000005-n"', b'id="x"'), "5-n of .* miss"),
        ("cut.xml.gz", lambda xml: gzip.compress(xml)[:300], "not a whole"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(english, tmp_path, name, spoil, message):
    (tmp_path / name).write_bytes(spoil(english.read_bytes()))
    with pytest.raises(InputError, match=message):
        WordNet(tmp_path / name)


def test_a_wordnet_that_would_go_unused_is_refused(italian, tmp_path):
    other = write_lmf(tmp_path / "other.xml", ITALIAN.replace("Mini", "Altro"))
    with pytest.raises(SensedexError, match="Mini 2 has no use for Altro 2"):
        WordNet(italian, other)


def test_edited_arrays_are_called_damaged(english):
    arrays = dict(WordNet(english).arrays())
    arrays["words.blocks"] = arrays["words.blocks"][::-1].copy()
    with pytest.raises(DamagedError):
        WordNet.from_arrays(arrays).keys("bank.n")
    with pytest.raises(DamagedError):
        WordNet.from_arrays({})


def test_the_real_basque_wordnet_has_the_senses_of_its_examples(data):
    wordnet = WordNet(data / "wordnets/omw-eu.xml.gz")
    rows = list(csv.DictReader((data / "wordnets/eu-examples.csv").read_text("utf-8").splitlines()))
    assert all(row["sense"] in wordnet.keys(row["word"]) for row in rows)
    # The Open Multilingual Wordnet numbers its synsets as WordNet 3.0 does.
    english = WordNet(data / "wordnet-3.0")
    for synset in map(wordnet.synset, (row["sense"] for row in rows)):
        assert synset.ili == english.synset_by_id(f"{synset.id[7:15]}-{synset.pos}").ili
