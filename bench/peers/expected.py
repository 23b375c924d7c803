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
from networks import LOSSES, NETWORKS
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression, Ridge
from statsmodels.tsa.stattools import adfuller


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


def networks(rng):
    cases = [
        ("cnn", "probability", {"lookback": 7, "filters1": 4, "filters2": 5, "kernel": 3, "units": 6}),
        ("lstm", "probability", {"lookback": 5, "units": 4, "layers": 2}),
        ("lstm", "return", {"lookback": 1, "units": 4, "layers": 2}),
        ("bigru", "return", {"lookback": 5, "units": 3}),
    ]
    table = torch.tensor(np.round(rng.normal(size=(27, 3)), 2), dtype=torch.float32)
    y = torch.tensor(rng.integers(0, 2, 21), dtype=torch.float32)
    return {"table": table.flatten(), "y": y, "cases": [network(table, y, *case) for case in cases]}


def network(table, y, name, kind, shape):
    torch.manual_seed(1)
    model, loss = NETWORKS[name](3, **shape), LOSSES[kind]
    x = table.unfold(0, shape["lookback"], 1).transpose(1, 2)[:21]

    def flat(of=lambda weight: weight):
        return torch.cat([block.flatten() for block in model.blocks(of)])

    loss(model(x), y).backward()
    start = {"weights": flat(), "scores": model(x), "gradient": flat(lambda weight: weight.grad)}
    adam = torch.optim.Adam(model.parameters(), lr=0.01)
    for first in [0, 8, 16] * 2:
        adam.zero_grad()
        loss(model(x[first : first + 8]), y[first : first + 8]).backward()
        adam.step()
    return {"name": name, "kind": kind, "shape": shape, **start, "trained": flat()}


def table(rng):
    """Few distinct values, so that any binning keeps them all apart."""
    x = rng.integers(-8, 9, (400, 5)) / 4
    y = x[:, 0] * x[:, 1] + 0.6 * x[:, 2] + rng.normal(size=400) > 0
    return x, y.astype(int)


def logistic(rng):
    x, y = table(rng)
    scaled = (x - x.mean(0)) / x.std(0, ddof=1)
    fits = {penalty: LogisticRegression(C=1 / (penalty * len(y)), tol=1e-12).fit(scaled, y) for penalty in (0.001, 1)}
    ridge = Ridge(0.1 * len(y)).fit(scaled, y).predict(scaled[:40])
    return {"x": x, "y": y, "ridge": ridge, "predictions": {p: fit.predict_proba(scaled[:40])[:, 1] for p, fit in fits.items()}}


def booster(rng):
    x, y = table(rng)
    # Under a penalty LightGBM drops a feature from a whole subtree once it fails to gain, so that is compared on stumps.
    def fit(leaves, l2):
        settings = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": 1, "lambda_l2": l2, "verbose": -1}
        model = lightgbm.train(settings, lightgbm.Dataset(x, y), 20)
        return {"leaves": leaves, "l2": l2, "predictions": model.predict(x[:80]), "splits": model.feature_importance()}

    return {"x": x, "y": y, "fits": [fit(6, 0), fit(2, 20)], "real": [real_losses(coin) for coin in ("BTC", "ETH")]}


def real_losses(coin):
    """Ten bars' moves, ranges and volumes. 1,890 rows train, and the next 630, which end before the holdout, score."""
    bars = pd.read_csv(f"../shared/data/market/ohlcv/Binance_{coin}USDT_d.csv", skiprows=1)[::-1].reset_index()
    move, spread = np.log(bars.Close / bars.Open), np.log(bars.High / bars.Low)
    series = [move, spread, np.log(bars[f"Volume {coin}"]).diff()]
    x = pd.concat([s.shift(lag) for s in series for lag in range(10)], axis=1).to_numpy("float32")[10:2530]
    settings = {"num_leaves": 8, "learning_rate": 0.03, "min_data_in_leaf": 40, "verbose": -1}
    losses = {"coin": coin}
    for kind, objective, outcome in [("probability", "binary", move > 0), ("return", "l2", spread)]:
        y = outcome.to_numpy("float64")[11:2531]
        model = lightgbm.train({**settings, "objective": objective}, lightgbm.Dataset(x[:1890], y[:1890]), 100)
        p, held = model.predict(x[1890:]), y[1890:]
        losses[kind] = np.mean((held - p) ** 2) / 2 if kind == "return" else -np.mean(np.log(np.where(held, p, 1 - p)))
    return losses


def time_series_tests(rng):
    y = rng.integers(0, 2, 200)
    baseline = np.full(200, 0.52)
    model = np.round(0.5 + 0.01 * (2 * y - 1) + rng.normal(0, 0.08, 200), 3)
    terms = (y - baseline) ** 2 - ((y - model) ** 2 - (baseline - model) ** 2)
    fit = sm.OLS(terms, np.ones(200)).fit(cov_type="HAC", cov_kwds={"maxlags": 8, "use_correction": False})
    noise = rng.normal(size=200)
    series = [np.round(s, 3) for s in (np.cumsum(noise), np.convolve(noise, [1, 0.8, 0.5])[:200])]
    tests = [adfuller(values) for values in series]
    roots = [{"values": s, "statistic": t[0], "lags": t[2], "stationary": t[0] < t[4]["5%"]} for s, t in zip(series, tests)]
    # Diebold-Mariano, for these forecasts of returns on a price of 1.
    gains = (noise.round(3) / 10) ** 2 - (noise.round(3) / 10 - (model - 0.5) / 10) ** 2
    against = sm.OLS(gains, np.ones(200)).fit(cov_type="HAC", cov_kwds={"maxlags": 8, "use_correction": False})
    return {
        **{"y": y, "baseline": 0.52, "model": model, "lags": 8, "pValue": norm.sf(fit.tvalues[0])},
        "dickeyFuller": roots,
        "dieboldMariano": {"returns": noise.round(3) / 10, "statistic": against.tvalues[0]},
    }


def superior_ability(rng):
    gains = np.round(rng.normal([0.2, 0.03, 0, 0, -0.5], 1, (300, 5)), 2)
    # arch does not studentise, so it is given gains that are already scaled by their errors.
    errors = np.sqrt(StationaryBootstrap(5, gains, seed=1).var(lambda sample: sample.mean(0), reps=20_000))
    test = SPA(np.zeros(300), -gains / errors, block_size=5, reps=50_000, seed=1)
    test.compute()
    return {"gains": gains.T, "block": 5, "pValue": test.pvalues["consistent"]}


write("TA-Lib", indicators)
write("torch", networks)
write("scikit-learn", logistic)
write("lightgbm", booster)
write("statsmodels", time_series_tests)
write("arch", superior_ability)
