"""Writes test/expected/luck.json. Run it from the project's root."""

import json
from importlib.metadata import version
from itertools import combinations
from pathlib import Path

import numpy as np
from arch.bootstrap import StationaryBootstrap
from scipy import stats
from statsmodels.stats.diagnostic import pesaran_timmermann

random = np.random.default_rng(6)
N = 400
moves = (0.002 + 0.02 * random.standard_t(5, N)).round(5)
close = 100 * np.cumprod(np.r_[1, 1 + moves])
rose = moves > 0
chances = (1 / (1 + np.exp(-0.1 - 4 * moves - 0.4 * random.normal(size=N)))).round(4)
up = chances >= 0.5
base_rate = max(rose.mean(), 1 - rose.mean())


def log_loss(forecast):
    return -np.log(np.where(rose, forecast, 1 - forecast))


def interval(statistic, *series):
    return StationaryBootstrap(10, *series, seed=1).conf_int(statistic, reps=20_000, method="percentile").ravel().tolist()


def overfitting(blocks):
    """Longhand, after algorithm 2.3 of Bailey, Borwein, López de Prado and Zhu."""
    logits, later = [], []
    for chosen in combinations(range(16), 8):
        inside, outside = blocks[:, chosen].sum(1), np.delete(blocks, chosen, 1).sum(1)
        rank = stats.rankdata(outside)[inside.argmax()] / (len(blocks) + 1)
        logits.append(np.log(rank / (1 - rank)))
        later.append(outside[inside.argmax()])
    return {"probability": np.mean(np.array(logits) < 0), "loss": np.mean(np.array(later) < 0)}


# Long or out, with no costs, so that the account's returns are plain products.
returns = np.where(up, moves, 0)
sharpe = returns.mean() / returns.std(ddof=1)
skewness, kurtosis = stats.skew(returns), stats.kurtosis(returns, fisher=False)
error = np.sqrt((1 - skewness * sharpe + (kurtosis - 1) / 4 * sharpe**2) / (N - 1))
test = pesaran_timmermann(moves, np.where(up, 1, -1), alternative="larger")
blocks = (random.normal(size=(12, 16)) + np.linspace(0, 0.4, 12)[:, None]).round(4)
expected = {
    "versions": {name: version(name) for name in ("scipy", "statsmodels", "arch")},
    "close": close.tolist(),
    "chances": chances.tolist(),
    "binomial": stats.binomtest(int((up == rose).sum()), N, base_rate, alternative="greater").pvalue,
    "published": stats.binomtest(226, 433, 223 / 433, alternative="greater").pvalue,
    "pesaranTimmermann": {"statistic": test.statistic, "pValue": test.pvalue},
    "accuracy": interval(np.mean, (up == rose).astype(float)),
    "skill": interval(lambda own, coin: 1 - own.mean() / coin.mean(), log_loss(chances), log_loss(0.5)),
    "sharpe": interval(lambda sample: sample.mean() / sample.std(ddof=1) * np.sqrt(365), returns),
    "probabilistic": stats.norm.cdf(sharpe / error),
    "blocks": blocks.tolist(),
    "overfitting": overfitting(blocks),
}
Path("test/expected/luck.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
