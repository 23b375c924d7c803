"""Times `transformers` on the work in a JSON file that bench/transformer.js wrote, and prints the seconds."""

import json
import sys
import time

import torch
import transformers as hf
from transformer_networks import Hdba, padded, step


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def pipeline(work):
    """The faster of the batch sizes, once warm."""
    classify, texts = hf.pipeline("text-classification", work["model"], device="cpu"), work["texts"]
    if work.get("int8"):
        classify.model = torch.ao.quantization.quantize_dynamic(classify.model, {torch.nn.Linear})
    if work.get("sorted"):
        texts = sorted(texts, key=lambda text: len(classify.tokenizer(text).input_ids))
    classify(texts[:32], batch_size=32)
    return min(timed(lambda: classify(texts, batch_size=size, truncation=True)) for size in work["batches"])


def fine_tuning(work):
    """The first batch is not timed."""
    model = Hdba(hf.AutoModel.from_pretrained(work["model"])).train()
    adam = torch.optim.Adam(model.parameters(), 5e-5, fused=True)

    def learn(batches):
        for batch in batches:
            labels = torch.tensor([each["target"] for each in batch]).argmax(1)
            step(model, adam, padded([each["question"] for each in batch]), labels, 1)

    learn(work["batches"][:1])
    return timed(lambda: learn(work["batches"][1:]))


if __name__ == "__main__":
    with open(sys.argv[2]) as file:
        job = json.load(file)
    torch.set_num_threads(job["threads"])
    print({"pipeline": pipeline, "fine-tuning": fine_tuning}[sys.argv[1]](job))
