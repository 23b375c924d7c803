"""nopeek's networks in PyTorch. `blocks` lists the weights as nopeek lays them out, from values or from gradients."""

import torch
from torch import nn


def with_bias(weight, bias):
    return torch.cat([weight, bias[:, None]], 1)


def dense(layer, of):
    return with_bias(of(layer.weight), of(layer.bias))


class Cnn(nn.Module):
    def __init__(self, features, filters1, filters2, kernel, units, dropout=0, **_):
        super().__init__()
        self.first = nn.Conv1d(features, filters1, kernel, padding="same")
        self.second = nn.Conv1d(filters1, filters2, kernel, padding="same")
        self.hidden, self.dropout, self.last = nn.Linear(filters2, units), nn.Dropout(dropout), nn.Linear(units, 1)

    def forward(self, x):
        steps = self.second(self.first(x.transpose(1, 2)).relu()).relu()
        return self.last(self.dropout(self.hidden(steps.mean(2)).relu())).squeeze(1)

    def blocks(self, of):
        convolutions = [with_bias(of(c.weight).transpose(1, 2).flatten(1), of(c.bias)) for c in (self.first, self.second)]
        return [*convolutions, dense(self.hidden, of), dense(self.last, of)]


class Lstm(nn.Module):
    def __init__(self, features, lookback, units, layers, dropout=0, **_):
        super().__init__()
        self.lookback = lookback
        self.lstm = nn.LSTM(features, units, layers, batch_first=True, dropout=dropout)
        self.dropout, self.last = nn.Dropout(dropout), nn.Linear(units, 1)
        # PyTorch has two biases that are only ever added. nopeek has one.
        for *_, second_bias in self.lstm.all_weights:
            second_bias.requires_grad_(False).zero_()

    def forward(self, x):
        return self.last(self.dropout(self.lstm(x)[0][:, -1])).squeeze(1)

    def blocks(self, of):
        def reordered(rows):
            gate_in, forget, candidate, out = rows.chunk(4)
            return torch.cat([gate_in, forget, out, candidate] if self.lookback > 1 else [gate_in, out, candidate])

        blocks = []
        for inputs, recurrent, bias, _ in self.lstm.all_weights:
            blocks.append(reordered(with_bias(of(inputs), of(bias))))
            if self.lookback > 1:
                blocks.append(reordered(of(recurrent)))
        return [*blocks, dense(self.last, of)]


class Bigru(nn.Module):
    def __init__(self, features, units, dropout=0, **_):
        super().__init__()
        self.gru = nn.GRU(features, units, batch_first=True, bidirectional=True)
        self.hidden, self.relevance = nn.Linear(2 * units, units), nn.Linear(units, 1, bias=False)
        self.dropout, self.last = nn.Dropout(dropout), nn.Linear(4 * units, 1)

    def forward(self, x):
        states, (forward, backward) = self.gru(x)
        context = (self.relevance(self.hidden(states).tanh()).softmax(1) * states).sum(1)
        return self.last(self.dropout(torch.cat([forward, backward, context], 1))).squeeze(1)

    def blocks(self, of):
        cells = [with_bias(of(w[i]), of(w[i + 2])) for w in self.gru.all_weights for i in (0, 1)]
        return [*cells, dense(self.hidden, of), of(self.relevance.weight), dense(self.last, of)]


NETWORKS = {"cnn": Cnn, "lstm": Lstm, "bigru": Bigru}
LOSSES = {
    "probability": nn.functional.binary_cross_entropy_with_logits,
    "return": lambda scores, outcomes: nn.functional.mse_loss(scores, outcomes) / 2,
}
