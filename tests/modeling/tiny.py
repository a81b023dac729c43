"""A small invented dataset, and real networks with random weights that are quick to run."""

import numpy as np
import tokenizers
import torch
import transformers

from lscd_core import graph
from lscd_core.measures.pairs import every_pair
from lscd_site.modeling.engine.data import Dataset, GoldChange, Text, Usage, Word

TOPICS = (
    ["river", "water", "fish", "boat", "mud", "reed", "shore", "stream"],
    ["money", "loan", "cash", "coin", "debt", "clerk", "vault", "cheque"],
)
LEMMAS = ["bank", "spring", "seal", "bolt", "pitch", "crane"]
PER_PERIOD = 6


def build_model(folder, kind=transformers.XLMRobertaForMaskedLM, **sizes):
    words = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<t>", "</t>", "the", "##s", "##ing", "a"]
    words += [*TOPICS[0], *TOPICS[1], *LEMMAS]
    pieces = tokenizers.models.WordPiece({w: i for i, w in enumerate(words)}, unk_token="<unk>")
    tokenizer = tokenizers.Tokenizer(pieces)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    names = dict(zip(("cls", "pad", "sep", "unk", "mask"), words, strict=False))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, **{f"{role}_token": token for role, token in names.items()}
    ).save_pretrained(folder)
    small = {
        "hidden_size": 32,
        "intermediate_size": 64,
        "num_hidden_layers": 4,
        "num_attention_heads": 2,
        "max_position_embeddings": 66,
        "initializer_range": 0.1,
    }
    torch.manual_seed(0)
    kind(kind.config_class(vocab_size=len(words), **small | sizes)).save_pretrained(folder)
    return str(folder)


def dataset(periods=2):
    """The nth word has the second sense in n of its six usages after the first period."""
    rng, words = np.random.default_rng(0), []
    for n, lemma in enumerate(LEMMAS):
        senses = np.array([p > 0 and i < n for p in range(periods) for i in range(PER_PERIOD)], int)
        usages = []
        for i, sense in enumerate(senses.tolist()):
            left, right = (" ".join(rng.choice(TOPICS[sense], 3 + i % 3)) for _ in "lr")
            form = lemma + "s" * (i % 2)
            text = Text(f"{left} {form} {right}", len(left) + 1, len(left) + 1 + len(form))
            usages.append(Usage(f"{lemma}{i}", i // PER_PERIOD, text, {}, sense, f"s{sense}"))
        pairs = every_pair(len(usages))
        judgments = np.where(senses[pairs[:, 0]] == senses[pairs[:, 1]], 4, 1)
        judged = graph.build(
            len(usages), pairs=pairs, annotators=[0] * len(pairs), judgments=judgments
        )
        change = GoldChange(n / 6, 4 - n / 2, n >= 3, "SA" if n >= 3 else "NC")
        words.append(Word(lemma, usages, judged, {(0, p): change for p in range(1, periods)}))
    return Dataset([f"t{p + 1}" for p in range(periods)], words, sense_minimum=3)


def quiet(stage, share):
    assert 0 <= share <= 1


def wug_files(periods=2, judgments=True):
    files = {}
    for word in dataset(periods).words:
        lemma, usages = word.lemma, word.usages
        uses = ["lemma\tgrouping\tidentifier\tcontext\tindexes_target_token"]
        uses += [
            f"{lemma}\tt{u.period + 1}\t{u.identifier}\t{u.text.context}\t{u.text[1]}:{u.text[2]}"
            for u in usages
        ]
        files[f"data/{lemma}/uses.csv"] = "\n".join(uses)
        rows = ["lemma\tidentifier1\tidentifier2\tannotator\tjudgment"]
        for (a, b), weight in zip(word.graph.pairs, word.graph.weights, strict=True):
            pair = f"{lemma}\t{usages[a].identifier}\t{usages[b].identifier}"
            rows += [f"{pair}\tann\t{weight}", f"{pair}\tbo\t{max(weight - (a + b) % 2, 1)}"]
        if judgments:
            files[f"data/{lemma}/judgments.csv"] = "\n".join(rows)
    return files


def sense_files():
    """Two words in three periods, each with one unlabelled usage."""
    lines = [
        f"{u.identifier},{word.lemma},t{u.period + 1},{u.text.context},{u.sense * (i != 1)}"
        for word in dataset(periods=3).words[4:]
        for i, u in enumerate(word.usages)
    ]
    return {"senses.csv": "\n".join(["id,word,period,text,label", *lines])}
