"""Writes the inputs and reference results under test/expected/. Run it from the project's root."""

import json
from importlib.metadata import version
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import statsmodels.api as sm
import talib
import torch
from arch.bootstrap import SPA, StationaryBootstrap
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, torch.Tensor):
        return plain(value.detach().numpy())
    if isinstance(value, (np.ndarray, pd.Series, list)):
        return [plain(item) for item in value]
    if isinstance(value, (float, np.floating)):
        return None if np.isnan(value) else float(f"{value:.{8 if isinstance(value, np.float32) else 12}g}")
    return value.item() if isinstance(value, np.generic) else value


def write(package, make):
    content = {"reference": f"{package} {version(package)}", **make(np.random.default_rng(1))}
    Path(f"test/expected/{package.lower()}.json").write_text(json.dumps(plain(content), separators=(",", ":")) + "\n")


def indicators(rng):
    close = np.round(100 * np.exp(np.cumsum(rng.normal(0, 0.03, 140))), 2)
    close[70] = close[69]
    high = np.round(close * (1 + rng.uniform(0, 0.03, 140)), 2)
    low = np.round(close * (1 - rng.uniform(0, 0.03, 140)), 2)
    volume = np.round(rng.uniform(100, 900, 140))
    macd, signal, histogram = talib.MACD(close, 12, 26, 9)
    upper, _, lower = talib.BBANDS(close, 20, 2, 2)
    spiked = pd.Series(np.where(np.arange(140) == 100, 900, close))
    trailing = spiked.rolling(90, min_periods=30)
    return {
        "bars": {"high": high, "low": low, "close": close, "volume": volume},
        "indicators": {
            **{f"sma{size}": talib.SMA(close, size) for size in (5, 20, 50)},
            **{f"ema{size}": talib.EMA(close, size) for size in (12, 26)},
            "rsi14": talib.RSI(close, 14),
            "macd": macd,
            "macdSignal": signal,
            "macdHistogram": histogram,
            "atr30": talib.ATR(high, low, close, 30),
            "bollingerUpper": upper,
            "bollingerLower": lower,
            "return": talib.ROCP(close, 1),
            "obv": talib.OBV(close, volume),
            "vwap14": talib.SUM(talib.TYPPRICE(high, low, close) * volume, 14) / talib.SUM(volume, 14),
            "relativeVolume20": volume / talib.SMA(volume, 20),
        },
        "zScore": {"values": spiked, "scores": ((spiked - trailing.mean()) / trailing.std()).clip(-5, 5)},
    }


def network(rng):
    torch.manual_seed(1)
    first, second = torch.nn.Conv1d(3, 4, 3, padding="same"), torch.nn.Conv1d(4, 5, 3, padding="same")
    hidden, last = torch.nn.Linear(5, 6), torch.nn.Linear(6, 1)
    layers = torch.nn.ModuleList([first, second, hidden, last])
    x = torch.tensor(np.round(rng.normal(size=(21, 7, 3)), 2), dtype=torch.float32)
    y = torch.tensor(rng.integers(0, 2, 21), dtype=torch.float32)

    def forward(batch):
        steps = second(first(batch.transpose(1, 2)).relu()).relu()
        return last(hidden(steps.mean(2)).relu()).squeeze(1)

    def flat():
        # nopeek stores every weight with its axes the other way round.
        return torch.cat([p.permute(*reversed(range(p.ndim))).flatten() for p in layers.parameters()])

    result = {"x": x.flatten(), "y": y, "weights": flat(), "predictions": forward(x).sigmoid()}
    adam = torch.optim.Adam(layers.parameters(), lr=0.01)
    for start in [0, 8, 16] * 2:
        adam.zero_grad()
        scores = forward(x[start : start + 8])
        torch.nn.functional.binary_cross_entropy_with_logits(scores, y[start : start + 8]).backward()
        adam.step()
    return {**result, "trained": flat()}


def table(rng):
    """Few distinct values, so that any binning keeps them all apart."""
    x = rng.integers(-8, 9, (400, 5)) / 4
    y = x[:, 0] * x[:, 1] + 0.6 * x[:, 2] + rng.normal(size=400) > 0
    return x, y.astype(int)


def logistic(rng):
    x, y = table(rng)
    scaled = (x - x.mean(0)) / x.std(0, ddof=1)
    fits = {penalty: LogisticRegression(C=1 / (penalty * len(y)), tol=1e-12).fit(scaled, y) for penalty in (0.001, 1)}
    return {"x": x, "y": y, "predictions": {p: fit.predict_proba(scaled[:40])[:, 1] for p, fit in fits.items()}}


def booster(rng):
    x, y = table(rng)
    # LightGBM estimates a leaf's rows from its curvature, so only a minimum of one row compares exactly. Under a
    # penalty it drops a feature from a whole subtree once that fails to gain, so the penalty is compared on stumps.
    def fit(leaves, l2):
        settings = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": 1, "lambda_l2": l2, "verbose": -1}
        model = lightgbm.train(settings, lightgbm.Dataset(x, y), 20)
        return {"leaves": leaves, "l2": l2, "predictions": model.predict(x[:80]), "splits": model.feature_importance()}

    return {"x": x, "y": y, "fits": [fit(6, 0), fit(2, 20)]}


def clark_west(rng):
    y = rng.integers(0, 2, 200)
    baseline = np.full(200, 0.52)
    model = np.round(0.5 + 0.01 * (2 * y - 1) + rng.normal(0, 0.08, 200), 3)
    terms = (y - baseline) ** 2 - ((y - model) ** 2 - (baseline - model) ** 2)
    fit = sm.OLS(terms, np.ones(200)).fit(cov_type="HAC", cov_kwds={"maxlags": 8, "use_correction": False})
    return {"y": y, "baseline": 0.52, "model": model, "lags": 8, "pValue": norm.sf(fit.tvalues[0])}


def superior_ability(rng):
    gains = np.round(rng.normal([0.2, 0.03, 0, 0, -0.5], 1, (300, 5)), 2)
    # arch does not studentise, so it is given gains that are already scaled by their errors.
    errors = np.sqrt(StationaryBootstrap(5, gains, seed=1).var(lambda sample: sample.mean(0), reps=20_000))
    test = SPA(np.zeros(300), -gains / errors, block_size=5, reps=50_000, seed=1)
    test.compute()
    return {"gains": gains.T, "block": 5, "pValue": test.pvalues["consistent"]}


write("TA-Lib", indicators)
write("torch", network)
write("scikit-learn", logistic)
write("lightgbm", booster)
write("statsmodels", clark_west)
write("arch", superior_ability)
