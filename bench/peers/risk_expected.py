"""Writes test/expected/risk.json. Run it from the project's root."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from arch import arch_model
from sklearn.linear_model import GammaRegressor

random = np.random.default_rng(7)
moves, variance = [], 4e-4
for shock in random.standard_t(6, 1000) / 1.5**0.5:
    moves.append(round(shock * variance**0.5, 5))
    variance = 2e-5 + 0.12 * moves[-1] ** 2 + 0.83 * variance
moves = np.array(moves)
squares = pd.Series(moves**2)

# In percent, which suits arch's optimiser. Its first variance is omega + (alpha + beta) times the backcast.
garch = arch_model(100 * moves, mean="Zero").fit(disp="off", backcast=1e4 * squares[:30].mean(), tol=1e-12)
omega, alpha, beta = garch.params

trailing = squares.ewm(alpha=0.06).mean()
spans = sm.add_constant(pd.concat([squares.rolling(span).mean() for span in (1, 7, 30)], axis=1))
week = squares.rolling(7).sum().shift(-7)
har = sm.WLS(week[29:-7], spans[29:-7], weights=trailing[29:-7] ** -2).fit()

x = random.normal(size=(200, 3)).round(3)
y = (np.exp(x @ [0.5, -0.3, 0]) * random.chisquare(1, 200)).round(5) + 1e-5
scaled = (x - x.mean(0)) / x.std(0, ddof=1)
gamma = GammaRegressor(alpha=0.1, tol=1e-12, max_iter=1000).fit(scaled, y)

expected = {
    "versions": {name: version(name) for name in ("arch", "statsmodels", "scikit-learn", "pandas")},
    "moves": moves.tolist(),
    "garch": {"omega": omega / 1e4, "alpha": alpha, "beta": beta},
    "week": {
        "historical": 7 * squares.mean(),
        "ewma": 7 * trailing.iloc[-1],
        "garch": garch.forecast(horizon=7).variance.iloc[-1].sum() / 1e4,
        "har": float(har.predict(spans.iloc[-1:]).iloc[0]),
    },
    "gamma": {"x": x.tolist(), "y": y.tolist(), "predictions": gamma.predict(scaled[:5]).tolist()},
}
Path("test/expected/risk.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
