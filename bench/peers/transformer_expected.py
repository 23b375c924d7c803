"""Writes test/expected/transformers.json. Run it from the project's root."""

import json
import re
import string
from importlib.metadata import version
from pathlib import Path

import torch
import transformers as hf
from tokenizers import ByteLevelBPETokenizer
from transformer_networks import Hdba, padded, step

TEXTS = [
    "Bitcoin is rising, but the fees are awful!",
    "got rekt",
    "Café naïveté: 比特币 🚀🚀 up 12.5%\tagain",
    "",
    "the moon is near, " * 30,
]
# The aspect is the text's second word.
PAIRS = [("the fees are awful", "fees"), ("got rekt", "rekt"), ("the moon is near, but the fees are rising", "moon")]
WORDS = ["the", "is", "are", "but", "moon", "fees", "bit", "##coin", "ris", "##ing"]
SIZES = {"max_position_embeddings": 40, "id2label": {0: "Bullish", 1: "Bearish", 2: "Neutral"}}
BERT = {
    **SIZES, "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32,
    "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0,
}
CONFIGS = {
    "bert": BERT,
    "roberta": {**BERT, "type_vocab_size": 1, "layer_norm_eps": 1e-5},
    "distilbert": {**SIZES, "dim": 16, "n_layers": 2, "n_heads": 2, "hidden_dim": 32, "dropout": 0.0, "attention_dropout": 0.0},
}


def fill(model, rename):
    """The same formula as in test/transformers.ts, so that no weights are stored."""
    for name, weight in model.named_parameters():
        name = rename(name)
        phase = sum(ord(letter) * place for place, letter in enumerate(name, 1))
        values = 0.4 * torch.sin(0.61 * torch.arange(weight.numel(), dtype=torch.float64) ** 2 + phase)
        weight.data = (values + bool(re.search(r"norm\.weight", name, re.I))).float().view_as(weight)
    return model


def our_name(name):
    gru = re.match(r"gru\.(weight|bias)_(ih|hh)_l0(_reverse)?", name)
    if gru:
        return f"hdba.{'backward' if gru[3] else 'forward'}.{'input' if gru[2] == 'ih' else 'state'}.{gru[1]}"
    return name.removeprefix("encoder.") if name.startswith("encoder.") else f"hdba.{name}"


def tokenizer_of(family):
    if family == "roberta":
        trained = ByteLevelBPETokenizer()
        trained.train_from_iterator(TEXTS, 290, 1, False, ["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
        model = json.loads(trained.to_str())["model"]
        files = {"vocab.json": json.dumps(model["vocab"]), "merges.txt": "\n".join(["#version: 0.2", *map(" ".join, model["merges"])])}
        return hf.RobertaTokenizer(model["vocab"], [tuple(pair) for pair in model["merges"]]), files
    letters = [prefix + letter for prefix in ("", "##") for letter in string.ascii_lowercase]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *letters, *",.!币"]
    return hf.BertTokenizer({token: i for i, token in enumerate(tokens)}), {"vocab.txt": "\n".join(tokens) + "\n"}


def logits_of(model, tokenizer, most):
    inputs = tokenizer(TEXTS, padding=True, truncation=True, max_length=most, return_tensors="pt", return_token_type_ids=False)
    return {"ids": tokenizer(TEXTS, truncation=True, max_length=most).input_ids, "logits": model.eval()(**inputs).logits.tolist()}


def tuned(config, tokenizer, head):
    """The logits, the losses of four steps, and the logits after them."""
    options = {} if config.model_type == "distilbert" else {"add_pooling_layer": False}
    model = fill(Hdba(hf.AutoModel.from_config(config, **options), head, 4, 0), our_name)
    pairs = [tokenizer(text, f" {aspect}", return_token_type_ids=True) for text, aspect in PAIRS]
    spans = [pair.word_to_tokens(1) for pair in pairs]
    inputs = padded([{"ids": pair.input_ids, "focus": span} for pair, span in zip(pairs, spans)], tokenizer.pad_token_id)
    if config.model_type == "bert":
        inputs["token_type_ids"] = torch.nn.utils.rnn.pad_sequence([torch.tensor(pair.token_type_ids) for pair in pairs], True)
    before, adam = model(**inputs).tolist(), torch.optim.Adam(model.parameters(), 0.003)
    losses = []
    # A row of the embeddings that sits out a step still moves.
    for rows in ([0, 1, 2], [1, 2], [2, 0], [0, 1, 2]):
        batch = {key: [values[row] for row in rows] if key == "focus" else values[rows] for key, values in inputs.items()}
        losses.append(step(model, adam, batch, torch.tensor(rows), torch.tensor([1, 2, 0.5])[rows]))
    return {"before": before, "losses": losses, "after": model(**inputs).tolist()}


def tiny(family):
    tokenizer, files = tokenizer_of(family)
    settings = {**CONFIGS[family], "vocab_size": len(tokenizer)}
    config = hf.AutoConfig.for_model(family, **settings)
    model = fill(hf.AutoModelForSequenceClassification.from_config(config), lambda name: name.removeprefix(f"{family}."))
    heads = ["attention", "bigru", "none", "gru"] if family == "distilbert" else ["attention"]
    return {
        "config": {"model_type": family, **settings},
        "files": files,
        "shapes": {name: list(weight.shape) for name, weight in model.named_parameters()},
        **logits_of(model, tokenizer, 38 if family == "roberta" else 40),
        "hdba": {head: tuned(config, tokenizer, head) for head in heads},
    }


def published(name):
    model = hf.AutoModelForSequenceClassification.from_pretrained(name)
    return {"name": name, **logits_of(model, hf.AutoTokenizer.from_pretrained(name), 512)}


content = {
    "reference": f"transformers {version('transformers')}, torch {version('torch')}",
    "texts": TEXTS,
    "pairs": PAIRS,
    "tiny": {family: tiny(family) for family in CONFIGS},
    "published": published("distilbert/distilbert-base-uncased-finetuned-sst-2-english"),
}
rounded = json.loads(json.dumps(content), parse_float=lambda number: float(f"{float(number):.8g}"))
Path("test/expected/transformers.json").write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
