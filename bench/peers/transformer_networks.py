"""HDBA in PyTorch, with the weights and the training step of src/sentiment/transformer/."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class Hdba(nn.Module):
    def __init__(self, encoder, head="attention", units=128, dropout=0.2):
        super().__init__()
        self.encoder, self.head = encoder, head
        width = encoder.config.hidden_size
        if head != "none":
            self.gru = nn.GRU(width, units, batch_first=True, bidirectional=head != "gru")
            width = units if head == "gru" else 2 * units
        if head == "attention":
            self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))
            width *= 2
        self.dropout, self.output = nn.Dropout(dropout), nn.Linear(width, 3)

    def forward(self, focus, **inputs):
        states, present = self.encoder(**inputs).last_hidden_state, inputs["attention_mask"].bool()
        if self.head == "none":
            return self.output(self.dropout(states[:, 0]))
        packed = pack_padded_sequence(states, present.sum(1), batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.gru(packed)[0], batch_first=True)
        if self.head == "attention":
            projections = (layer(states) for layer in (self.query, self.key, self.value))
            states = torch.cat([states, nn.functional.scaled_dot_product_attention(*projections, present[:, None])], 2)
        return self.output(self.dropout(torch.stack([row[start:end].mean(0) for row, (start, end) in zip(states, focus)])))


def padded(sequences, pad=0):
    """A batch, padded to its longest sequence."""
    ids = nn.utils.rnn.pad_sequence([torch.tensor(each["ids"]) for each in sequences], True, -1)
    return {"focus": [each["focus"] for each in sequences], "input_ids": ids.where(ids >= 0, pad), "attention_mask": (ids >= 0).long()}


def step(model, adam, inputs, labels, weights):
    adam.zero_grad()
    loss = (nn.functional.cross_entropy(model(**inputs), labels, reduction="none") * weights).mean()
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 1)
    adam.step()
    return loss.item()
