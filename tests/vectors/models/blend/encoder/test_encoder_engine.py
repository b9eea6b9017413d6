"""The frozen encoder and its store, against transformers used in the plain way."""

import json
import logging
import shutil
import subprocess
import sys

import httpx
import numpy as np
import pytest
from hypothesis import given, strategies as st

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from sensedex.indexer import SensedexError, read_corpus  # noqa: E402
from sensedex.indexer.corpus import Source  # noqa: E402
from sensedex.indexer.corpus.builder import CorpusBuilder  # noqa: E402
from sensedex.vectors.models.blend.encoder import encoder as encoder_module  # noqa: E402
from sensedex.vectors.models.blend.encoder.bert import Bert  # noqa: E402
from sensedex.vectors.models.blend.encoder.encoder import Encoder  # noqa: E402
from sensedex.vectors.models.blend.encoder.engine import (  # noqa: E402
    Engine,
    Mention,
    by_length,
    choose_device,
    windows,
)
from sensedex.vectors.models.blend.encoder.mentions import mentions  # noqa: E402
from sensedex.vectors.models.blend.encoder.presets import ENGLISH  # noqa: E402
from sensedex.vectors.models.blend.encoder.store import Store  # noqa: E402
from sensedex.vectors.models.blend.encoder.weights import fingerprint, model_folder  # noqa: E402

CPU = torch.device("cpu")
MODEL = ENGLISH["small"].contexts
TEXTS = [
    "The river bank was muddy.",
    "She looked the unpronounceable word up in a dictionary that her grandmother had left her.",
    "Žluťoučký kůň 🐎 drank at the bank.",
]


def mention(sentence, *parts):
    return Mention(sentence, tuple((at := sentence.rindex(p), at + len(p)) for p in parts))


MENTIONS = [
    mention(TEXTS[0], "bank"),
    mention(TEXTS[1], "looked", "up"),
    mention(TEXTS[1], "unpronounceable"),
    mention(TEXTS[2], "bank"),
    mention(TEXTS[0], "The"),
]


def cosines(one, other):
    return torch.cosine_similarity(torch.tensor(one).float(), torch.tensor(other).float()).numpy()


@pytest.fixture(scope="module")
def engine():
    return Engine(model_folder(MODEL), CPU, torch.float32)


@pytest.fixture(scope="module")
def plain():
    """A text's pieces and its hidden states, by layer."""
    folder = model_folder(MODEL)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModel.from_pretrained(folder)

    def read(text):
        pieces = tokenizer(text, return_tensors="pt")
        with torch.no_grad():
            return pieces, torch.cat(model(**pieces, output_hidden_states=True).hidden_states)

    return read


def test_context_vectors_pool_every_piece_of_every_part(engine, plain):
    for (sentence, parts), vector in zip(MENTIONS, engine.contexts(MENTIONS), strict=True):
        pieces, layers = plain(sentence)
        own = sorted({pieces.char_to_token(at) for part in parts for at in range(*part)})
        states = torch.nn.functional.layer_norm(layers[:, own], [384]).mean(1)
        expected = torch.cat([states[3:5].mean(0), states[5:7].mean(0)])
        np.testing.assert_allclose(vector, expected, atol=1e-4)


def test_gloss_vectors_are_the_sentence_encoders(engine, plain):
    for text, vector in zip(TEXTS, engine.glosses(TEXTS), strict=True):
        mean = plain(text)[1][-1].mean(0)
        np.testing.assert_allclose(vector, mean / mean.norm(), atol=1e-5)


def test_bfloat16_differs_only_by_rounding(engine):
    rounded = Engine(engine.folder, CPU, torch.bfloat16).contexts(MENTIONS)
    assert cosines(rounded, engine.contexts(MENTIONS)).min() > 0.999


def test_a_target_far_into_a_long_sentence_is_read_with_its_neighbours(engine):
    filler = "and then it went on and on, " * 3000
    river, money = "we fished from the muddy river bank", "we paid the cheque into the bank"
    long = [mention(f"{filler}{clause}, {filler}", "bank") for clause in (river, money)]
    short = engine.contexts([mention(river, "bank"), mention(money, "bank")])
    assert (engine.contexts(long) @ short.T).argmax(0).tolist() == [0, 1]


def test_parts_in_different_windows_are_all_pooled(engine):
    text = "she looked " + "the very long word " * 100 + "up"
    looked, up, both = engine.contexts(
        [mention(text, "looked"), mention(text, "up"), mention(text, "looked", "up")]
    )
    np.testing.assert_allclose(both, (looked + up) / 2, atol=1e-5)


def test_targets_without_pieces_and_the_models_own_marks_are_harmless(engine, plain):
    assert not engine.contexts([mention("\u200b", "\u200b")]).any()
    marked, spaced = engine.glosses(["a [MASK] b", "a [ mask ] b"])
    np.testing.assert_allclose(marked, spaced, atol=1e-5)


@given(st.integers(0, 50), st.integers(1, 600), st.integers(4, 128))
def test_a_window_has_a_quarter_of_itself_either_side_of_its_piece(first, length, size):
    piece, end = np.arange(first, first + length), first + length
    low, high = windows(piece, np.full(length, first), np.full(length, end), size)
    assert (high - low == min(size, length)).all()
    assert ((first <= low) & (low <= np.maximum(piece - size // 4, first))).all()
    assert ((high <= end) & (high > np.minimum(piece + size // 4, end - 1))).all()


@given(st.lists(st.integers(1, 130)), st.integers(1, 500))
def test_batches_have_each_item_once_and_little_padding(lengths, size):
    lengths = np.array(lengths, int)
    made = list(by_length(lengths, size))
    assert sorted(i for batch in made for i in batch) == list(range(len(lengths)))
    for batch in made:
        padded = len(batch) * lengths[batch].max()
        assert lengths[batch].sum() >= 0.8 * padded
        assert padded <= size or len(batch) == 1


def test_tokenised_text_is_read_as_it_was_written(tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(
        "He said , `` do n't take_off-1 ( yet ) '' .\nA `` cafe\u0301-2 `` closed .\n", "utf-8"
    )
    assert mentions(read_corpus(path), np.arange(2)) == [
        mention('He said, "don\'t take off (yet)".', "take off"),
        mention('A "café" closed.', "café"),
    ]


def test_a_target_is_read_with_the_neighbours_in_its_own_text():
    builder = CorpusBuilder(Source("", "plain"))
    for name in "ab":
        builder.text(name)
        for number in range(200):
            first = builder.sentence(1, ["bank", f"{name}{number:03}", "."], [" ", "", ""])
            builder.target(first, "bank")
    corpus, targets = builder.flush(), np.arange(400)
    found = mentions(corpus, targets, neighbours=True)
    alone = [each.sentence for each in mentions(corpus, targets)]
    assert [text[parts[0][0] :][:10] for text, parts in found] == alone
    passages = list(dict.fromkeys(each.sentence for each in found))
    assert " ".join(passages) == " ".join(alone)
    assert len(passages) == 6
    assert passages[3].startswith("bank b000.")
    assert mentions(corpus, np.array([250]), neighbours=True) == [found[250]]


def test_the_store_finds_what_another_wrote_and_merges_small_shards(tmp_path):
    vectors, keys = np.arange(300.0).reshape(100, 3), np.arange(100, 0, -1, np.uint64) << 56
    reader = Store(tmp_path)
    for i in range(0, 90, 2):
        Store(tmp_path).add(keys[i : i + 2], vectors[i : i + 2])
        read = np.zeros_like(vectors)
        assert reader.read(keys, read).tolist() == [row < i + 2 for row in range(100)]
        assert (read[: i + 2] == vectors[: i + 2]).all()
    assert len(list(tmp_path.iterdir())) < 20


@pytest.fixture
def counting(monkeypatch, tmp_path, engine):
    """Makes encoders with an empty cache and shards of two, and lists what they encode."""
    monkeypatch.setenv("SENSEDEX_CACHE", str(tmp_path))
    monkeypatch.setattr(encoder_module, "SHARD", 2)
    real, encoded = engine.contexts, []

    def make(stop_after=None):
        def contexts(_, some):
            if len(encoded) == stop_after:
                raise KeyboardInterrupt
            encoded.extend(some)
            return real(some)

        monkeypatch.setattr(Engine, "contexts", contexts)
        return Encoder(MODEL, CPU)

    return make, encoded


def test_an_interrupted_run_resumes_and_says_how_long_it_needs(counting, monkeypatch, caplog):
    make, encoded = counting
    with pytest.raises(KeyboardInterrupt):
        make(stop_after=2).contexts(MENTIONS)
    monkeypatch.setattr(encoder_module, "_NOTICEABLE", 0)
    monkeypatch.setattr(logging.getLogger("sensedex"), "propagate", True)
    with caplog.at_level(logging.INFO, "sensedex"):
        made = make().contexts(MENTIONS)
    assert "Making 3 target vectors" in caplog.text
    assert (make().contexts(MENTIONS[::-1]) == made[::-1]).all()
    assert encoded == MENTIONS


@pytest.mark.parametrize("place", [0, 200, -1])
def test_a_damaged_shard_is_made_again(counting, tmp_path, place):
    make, encoded = counting
    made = make().contexts(MENTIONS[:2])
    (shard,) = tmp_path.rglob("*.shard")
    content = bytearray(shard.read_bytes())
    content[place] ^= 1
    shard.write_bytes(content)
    assert (make().contexts(MENTIONS[:2]) == made).all()
    assert encoded == MENTIONS[:2] * 2


def test_a_cache_that_cannot_be_written_only_costs_time(counting, tmp_path, engine):
    (tmp_path / "encoder").write_text("not a folder")
    expected = engine.contexts(MENTIONS)
    assert cosines(counting[0]().contexts(MENTIONS), expected).min() > 0.9999


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(model_folder(MODEL), tmp_path / "model", symlinks=False)


def test_a_model_is_known_by_its_content(copy):
    assert fingerprint(model_folder(str(copy))) == fingerprint(model_folder(MODEL))
    with (copy / "model.safetensors").open("ab") as weights:
        weights.write(b" ")
    assert fingerprint(copy) != fingerprint(model_folder(MODEL))


def test_pickled_weights_are_refused(copy):
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    with pytest.raises(SensedexError, match="safetensors"):
        model_folder(str(copy))


@pytest.mark.parametrize("named_in", ["config.json", "model.safetensors.index.json"])
def test_a_model_that_names_pickled_weights_beside_safe_ones_is_refused(copy, named_in):
    weights = transformers.AutoModel.from_pretrained(copy).state_dict()
    torch.save(weights, copy / "adapter_model.bin")
    if named_in == "config.json":
        content = json.loads((copy / named_in).read_text())
        content["transformers_weights"] = "adapter_model.bin"
    else:
        content = {"metadata": {}, "weight_map": dict.fromkeys(weights, "adapter_model.bin")}
        (copy / "model.safetensors").rename(copy / "model-1.safetensors")
    (copy / named_in).write_text(json.dumps(content))
    with pytest.raises(SensedexError, match="safetensors"):
        Encoder(str(copy), CPU).glosses(["some text"])


def test_a_model_in_shards_is_whole_only_with_all_of_them(copy):
    model = transformers.AutoModel.from_pretrained(copy)
    model.save_pretrained(folder := copy / "sharded", max_shard_size="50MB")
    assert model_folder(str(folder)) == folder
    max(folder.glob("*.safetensors")).unlink()
    with pytest.raises(SensedexError, match="safetensors"):
        model_folder(str(folder))


def test_a_connection_that_drops_is_an_error_with_a_remedy(monkeypatch):
    def snapshot_download(*_, local_files_only=False, **__):
        raise FileNotFoundError if local_files_only else httpx.ReadError("connection reset")

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    with pytest.raises(SensedexError, match=r"connection reset.*check the connection"):
        model_folder("some/model")


def test_a_models_own_code_is_never_run(copy):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.C", "AutoModel": "own.M"}}
    (copy / "config.json").write_text(json.dumps(own))
    with pytest.raises(SensedexError, match="never run"):
        Encoder(str(copy), CPU).glosses(["some text"])
    assert not (copy / "ran").exists()


def test_missing_weights_and_a_missing_tokenizer_are_not_made_up(copy):
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 7}))
    with pytest.raises(SensedexError, match="lacks weights"):
        Engine(copy, CPU).glosses(["some text"])
    for path in [*copy.glob("tokenizer*"), *copy.glob("vocab*")]:
        path.unlink()
    with pytest.raises(SensedexError, match="tokenizer"):
        Engine(copy, CPU).glosses(["some text"])


def declare(folder, pooling, *further):
    """Say how a model pools, as sentence-transformers does."""
    modules = [("Transformer", ""), ("Pooling", "1_Pooling"), *((kind, kind) for kind in further)]
    listed = [{"type": f"sentence_transformers.models.{kind}", "path": at} for kind, at in modules]
    (folder / "modules.json").write_text(json.dumps(listed))
    (folder / "1_Pooling").mkdir(exist_ok=True)
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))


def test_glosses_are_pooled_as_the_model_declares(copy, plain):
    for pooling, pool in [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, lambda s: s[0]),
        ({"pooling_mode_lasttoken": True}, lambda s: s[-1]),
        ({"pooling_mode": "max"}, lambda s: s.amax(0)),
    ]:
        declare(copy, pooling, "Normalize")
        expected = torch.stack([pool(plain(text)[1][-1]) for text in TEXTS]).numpy()
        assert cosines(Encoder(str(copy), CPU).glosses(TEXTS), expected).min() > 0.999


def test_a_pooling_that_is_not_computed_is_refused_for_glosses_only(copy):
    for pooling, further, named in [
        ({"pooling_mode_weightedmean_tokens": True}, (), "weightedmean"),
        ({"pooling_mode": ["cls", "mean"]}, (), "cls and mean"),
        ({"pooling_mode": "cls"}, ["Dense"], "a Dense layer"),
    ]:
        declare(copy, pooling, *further)
        with pytest.raises(SensedexError, match=named):
            Encoder(str(copy), CPU).glosses(TEXTS)
    assert Encoder(str(copy), CPU).contexts(MENTIONS).any()


def untrained(folder, config):
    """Put a tiny model of another family beside the tokenizer in a folder."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    return model, tokenizer


def test_xlnet_is_read_rightly_though_it_has_no_longest_input(copy):
    config = transformers.XLNetConfig(vocab_size=30522, d_model=16, n_layer=3, n_head=2, d_inner=32)
    model, tokenizer = untrained(copy, config)
    vectors = Engine(copy, CPU, torch.float32).contexts(MENTIONS)
    pieces = tokenizer(TEXTS[0], return_tensors="pt")
    with torch.no_grad():
        layers = torch.cat(model(pieces.input_ids, output_hidden_states=True).hidden_states)
    states = layers[2:, pieces.char_to_token(MENTIONS[0].parts[0][0])]
    expected = torch.nn.functional.layer_norm(states, [16]).ravel()
    np.testing.assert_allclose(vectors[0], expected, atol=1e-4)


def test_a_decoder_is_refused(copy):
    untrained(copy, transformers.GPT2Config(vocab_size=30522, n_embd=16, n_layer=2, n_head=2))
    with pytest.raises(SensedexError, match="is a decoder"):
        Engine(copy, CPU).contexts(MENTIONS)


def test_a_wrong_name_or_device_gets_a_remedy():
    with pytest.raises(SensedexError, match="give small, base"):
        model_folder("./no/such/folder")
    for device in ("gpu", "cuda:99", "meta"):
        with pytest.raises(SensedexError, match="try cpu"):
            choose_device(device)


def test_torch_is_imported_only_for_an_encoder():
    code = (
        "import sys, sensedex.vectors.models.blend.encoder.channel\n"
        "sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_preset_is_read_without_transformers_as_it_is_with_it(engine):
    known = Engine(engine.folder, CPU, torch.float32, known=True)
    assert known.contexts(MENTIONS) == pytest.approx(engine.contexts(MENTIONS), abs=1e-4)
    program = f"""
import sys, torch
from sensedex.vectors.models.blend.encoder.bert import Bert  # noqa: E402
from sensedex.vectors.models.blend.encoder.encoder import Encoder
Encoder({MODEL!r}, torch.device("cpu")).glosses(["some text"], keep=False)
assert "transformers" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_roberta_is_read_as_transformers_reads_it(tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 32, "vocab_size": 50, "initializer_range": 1.0}
    config = transformers.RobertaConfig(num_hidden_layers=2, num_attention_heads=2, **sizes)
    (model := transformers.RobertaForMaskedLM(config).eval()).save_pretrained(tmp_path)
    pieces = torch.tensor([[0, 7, 8, 9, 2], [0, 5, 2, 1, 1]])
    given = {"input_ids": pieces, "attention_mask": pieces != 1, "output_hidden_states": True}
    ours, theirs = (each(**given) for each in (Bert(tmp_path, CPU, torch.float32), model))
    for layer, expected in zip(ours.hidden_states, theirs.hidden_states, strict=True):
        assert torch.allclose(layer[pieces != 1], expected[pieces != 1], atol=1e-4)


def test_one_reading_gives_the_contexts_and_the_sentences(engine):
    sentences = engine.glosses([each.sentence for each in MENTIONS])
    expected = np.hstack([engine.contexts(MENTIONS), sentences])
    assert engine.contexts_and_sentences(MENTIONS) == pytest.approx(expected, abs=1e-4)
