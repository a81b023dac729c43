import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
import transformers

from lscd_site.modeling.engine import cache, texts
from lscd_site.modeling.engine.data import ModelError, Text, Usage
from lscd_site.modeling.engine.networks import checkpoints
from lscd_site.modeling.engine.networks.cross_encoder import CrossEncoder
from lscd_site.modeling.engine.networks.encoder import Encoder
from lscd_site.modeling.engine.recipes import Recipe
from tests.modeling import tiny

TEXTS = [usage.text for word in tiny.dataset().words for usage in word.usages]


def encoder(model, **options):
    return Encoder(Recipe(model=model, **{"precision": "float32"} | options))


def pieces(made, text):
    (row,) = made.read([text])
    return made.checkpoint.tokenizer.convert_ids_to_tokens(row.ids), row.start, row.end


@pytest.mark.parametrize("pooling", ["mean", "first", "last", "max", "sentence"])
def test_batches_give_what_one_usage_at_a_time_gives(tiny_model, store, pooling):
    vectors = encoder(tiny_model, pooling=pooling).vectors(TEXTS, [0, 2, 4], store, tiny.quiet)
    network = transformers.AutoModel.from_pretrained(tiny_model)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_model)
    for text, got in zip(TEXTS[:6], vectors, strict=False):
        inputs = tokenizer(text.context, return_tensors="pt")
        states = torch.cat(network(**inputs, output_hidden_states=True).hidden_states)[[0, 2, 4]]
        target = states[
            :, inputs.char_to_token(text.start) : inputs.char_to_token(text.end - 1) + 1
        ]
        expected = {
            "mean": target.mean(1),
            "first": target[:, 0],
            "last": target[:, -1],
            "max": target.amax(1),
            "sentence": states.mean(1),
        }
        assert got == pytest.approx(expected[pooling].detach().numpy(), abs=5e-3)


@pytest.mark.parametrize("precision", ["bfloat16", "int8"])
def test_short_number_formats_keep_the_direction(tiny_model, store, precision):
    exact, quick = (
        encoder(tiny_model, precision=p).vectors(TEXTS, [4], store, tiny.quiet)[:, 0].astype(float)
        for p in ("float32", precision)
    )
    cosines = (exact * quick).sum(1) / np.linalg.norm(exact, axis=1) / np.linalg.norm(quick, axis=1)
    assert 0.995 < cosines.min() < 1 - 1e-7


def test_bfloat16_is_only_chosen_where_the_processor_has_it(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    for features, expected in (({"avx2": True}, "float32"), ({"avx512_bf16": True}, "bfloat16")):
        monkeypatch.setattr(torch.cpu, "get_capabilities", features.copy)
        assert checkpoints.precision("auto") == expected


def test_stopping_early_changes_nothing_in_a_model_that_normalises_its_output(tmp_path, store):
    model = tiny.build_model(tmp_path / "model", transformers.XLMRobertaXLModel)
    early = encoder(model).vectors(TEXTS, [1], store, tiny.quiet)
    whole = encoder(model).vectors(TEXTS, [1, 2, 4], store, tiny.quiet)
    other = cache.Cache(tmp_path / "other.sqlite3")
    assert np.array_equal(early[:, 0], whole[:, 0])
    assert np.array_equal(whole, encoder(model).vectors(TEXTS, [1, 2, 4], other, tiny.quiet))


def test_another_layer_costs_no_pass_and_a_stopped_run_resumes(tiny_model, store):
    many = [Text(text.context + " a" * n, *text[1:]) for text in TEXTS for n in range(3)]
    first, second, third = [], [], []

    def crash(stage, share):
        first.append(share)
        if len(first) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        encoder(tiny_model).vectors(many, [3], store, crash)
    encoder(tiny_model).vectors(many, [3], store, lambda *told: second.append(told))
    encoder(tiny_model).vectors(many, [0, 4], store, lambda *told: third.append(told))
    assert (len(second), len(third)) == (1, 0)


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    store = cache.Cache(tmp_path / "small.sqlite3", max_bytes=400_000)
    for n in range(40):
        store.put({cache.key(n): np.full(10_000, n, np.float16)})
        assert store.get([cache.key(0)])
    kept = store.get(map(cache.key, range(40)))
    assert cache.key(1) not in kept
    assert (kept[cache.key(39)] == 39).all()
    assert store.path.stat().st_size < 500_000


@pytest.mark.parametrize(("before", "after"), [(500, 0), (0, 500), (500, 500), (3, 500)])
def test_a_long_context_is_windowed_around_its_target(tiny_model, before, after):
    left = "a " * before
    text = Text(f"{left}banks{' the' * after}", len(left), len(left) + 5)
    tokens, start, end = pieces(encoder(tiny_model), text)
    assert (len(tokens), tokens[0], tokens[-1]) == (64, "<s>", "</s>")
    assert tokens[start:end] == ["bank", "##s"]
    assert start == 1 + {(500, 0): 60, (500, 500): 30}.get((before, after), before)


def test_marking_and_odd_texts(tiny_model):
    marked = pieces(encoder(tiny_model, mark_target=True), Text("the banks a", 4, 9))
    assert marked == (["<s>", "the", "<t>", "bank", "##s", "</t>", "a", "</s>"], 2, 6)
    plain = encoder(tiny_model)
    assert pieces(plain, Text("😀 bank", 2, 6)) == (["<s>", "<unk>", "bank", "</s>"], 2, 3)
    assert pieces(plain, Text("the bank", 0, 0))[1:] == (1, 3)
    assert pieces(plain, Text("", 0, 0)) == (["<s>", "<unk>", "</s>"], 1, 2)


def test_text_modes():
    extra = {
        "context_tokenized": "Two Banks , closed",
        "context_lemmatized": "two bank , close",
        "indexes_target_token_tokenized": "1",
    }
    usage = Usage("u1", 0, Text("Two Banks, closed", 4, 9), extra)
    assert texts.prepare(usage, "bank_nn", "lemma") == ("Two bank, closed", 4, 8)
    assert texts.prepare(usage, "bank_nn", "tokenized") == ("Two Banks , closed", 4, 9)
    assert texts.prepare(usage, "bank_nn", "toklem") == ("Two bank , closed", 4, 8)
    assert texts.prepare(usage, "bank_nn", "lemmatized") == ("two bank , close", 4, 8)
    with pytest.raises(ModelError, match=r"u1 .* no context_normalized"):
        texts.prepare(usage, "bank_nn", "normalized")


@pytest.fixture
def copy(tiny_model, tmp_path):
    return Path(shutil.copytree(tiny_model, tmp_path / "copy"))


def test_pickled_weights_are_refused(copy):
    torch.save(safetensors.torch.load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="safetensors"):
        encoder(str(copy))


@pytest.mark.parametrize("index", ["model.safetensors.index.json", "own.safetensors.index.json"])
def test_an_index_cannot_name_pickled_weights(copy, store, index):
    weights = safetensors.torch.load_file(copy / "model.safetensors")
    torch.save(weights, copy / "weights.txt")
    (copy / "model.safetensors").rename(copy / "model-unused.safetensors")
    shards = {"metadata": {}, "weight_map": dict.fromkeys(weights, "weights.txt")}
    (copy / index).write_text(json.dumps(shards))
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"transformers_weights": index}))
    with pytest.raises(ModelError, match=r"model\.safetensors"):
        encoder(str(copy)).vectors(TEXTS, [1], store, tiny.quiet)


def test_a_checkpoints_own_code_is_not_run(copy):
    (copy / "own.py").write_text(f"open({str(copy / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (copy / "config.json").write_text(json.dumps(own))
    with pytest.raises(ModelError, match="could not be loaded"):
        encoder(str(copy))
    assert not (copy / "ran").exists()


def test_missing_weights_are_not_made_up(copy, store):
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 5}))
    with pytest.raises(ModelError, match="lacks weights"):
        encoder(str(copy)).vectors(TEXTS, [5], store, tiny.quiet)


def test_a_cross_encoder_follows_deepmistakes_conventions(copy, store):
    norm, out = torch.nn.BatchNorm1d(2).eval(), torch.nn.Linear(2, 2)
    norm.running_mean += 0.3
    head = torch.nn.ModuleDict({"bn1": norm, "out_proj": out}).state_dict(prefix="syn_clf.")
    weights = safetensors.torch.load_file(copy / "model.safetensors")
    safetensors.torch.save_file(weights | head, copy / "model.safetensors")
    settings = {"loss": "crossentropy_loss", "pool_type": "mean", "linear_head": True}
    (copy / "local_config.json").write_text(
        json.dumps(settings | {"target_embeddings": "dist_l1ndotn"})
    )
    network = transformers.AutoModel.from_pretrained(copy)
    tokenizer = transformers.AutoTokenizer.from_pretrained(copy)

    def same(tokens, first, second):
        ids = torch.tensor([tokenizer.convert_tokens_to_ids(tokens.split())])
        states = network(ids).last_hidden_state[0]
        a, b = (torch.nn.functional.normalize(states[s].mean(0), dim=0) for s in (first, second))
        return out(norm(torch.stack([(a - b).abs().sum(), a @ b])[None])).softmax(1)[0, 1].item()

    forward = same("<s> river bank </s> bank ##s loan </s>", [2], [4, 5])
    backward = same("<s> bank ##s loan </s> river bank </s>", [1, 2], [6])
    model = CrossEncoder(Recipe(system="cross-encoder", model=str(copy), precision="float32"))
    usages = [
        Text("river bank", 6, 10),
        Text("banks loan", 0, 5),
        Text("a " * 99 + "bank", 198, 202),
    ]
    for _ in ("computed", "cached"):
        scores = model.scores(usages, np.array([[0, 1], [1, 2]]), store)
        assert scores[0] == pytest.approx((forward + backward) / 2, abs=1e-5)
