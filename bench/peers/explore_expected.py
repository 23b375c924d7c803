"""Writes test/expected/explore.json. Run it from the project's root."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import mutual_info_score
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.arima_process import arma_generate_sample
from statsmodels.tsa.stattools import adfuller

random = np.random.default_rng(8)
N = 400
moves = 0.03 * random.standard_t(5, N)
levels = pd.DataFrame(
    {
        "price": 100 * np.exp(moves.cumsum()),
        "huge": 1e15 + 1e9 * (moves + 0.03 * random.normal(size=N)).cumsum(),
        "negative": arma_generate_sample([1, -0.5, -0.3], [1, 0.6], N, distrvs=random.standard_normal),
        "tied": random.poisson(3, N).astype(float),
        "late": np.where(np.arange(N) < 130, np.nan, np.exp(np.arange(N) / 90 + 0.1 * random.normal(size=N))),
        "explosive": 1.015 ** np.arange(N) + random.uniform(size=N),
    }
).round(4)
changes = levels.apply(lambda column: np.log(column) if column.min() > 0 else column).diff()


def adf(values):
    # The test does not depend on the unit, but statsmodels' solver loses its constant beside values as large as 1e15.
    known = values.dropna()
    statistic, p_value, lags = adfuller(stats.zscore(known) if known.max() > 1e12 else known)[:3]
    return {"statistic": statistic, "pValue": p_value, "lags": lags}


def paired(frame, name, lag=0):
    return pd.concat([frame[name], frame["price"].shift(-lag)], axis=1).dropna().to_numpy().T


def correlations(frame, name):
    x, y = paired(frame, name)
    return {"pearson": stats.pearsonr(x, y).statistic, "spearman": stats.spearmanr(x, y).statistic}


def information(name, lag):
    return mutual_info_score(*(((stats.rankdata(v) - 0.5) * 5 / len(v)).astype(int) for v in paired(changes, name, lag)))


def described(name):
    values = levels[name].dropna()
    later = stats.pearsonr(*paired(levels, name, 7))
    return {
        "n": len(values),
        "mean": values.mean(),
        "deviation": values.std(),
        "quartiles": values.quantile([0, 0.25, 0.5, 0.75, 1]).tolist(),
        "skewness": stats.skew(values),
        "excessKurtosis": stats.kurtosis(values),
        "adf": {"levels": adf(values), "changes": adf(changes[name])},
        "periods": {"bull": {"mean": levels[name][:200].mean(), "deviation": levels[name][:200].std()}},
        "levels": correlations(levels, name),
        "changes": correlations(changes, name),
        "information": {"next": {"nats": information(name, 1)}},
        "levelAt7": {"correlation": later.statistic, "textbookP": later.pvalue},
        "changeAt3": stats.pearsonr(*paired(changes, name, 3)).statistic,
    }


# The test on blocks is that of a mean, with errors clustered by block.
products = np.prod([v - v.mean() for v in paired(levels, "negative")], axis=0)
clustered = sm.OLS(products, np.ones(N)).fit(cov_type="cluster", cov_kwds={"groups": np.arange(N) // 8}, use_t=True)
p_values = (random.uniform(size=12) ** 4).round(4).tolist() + [0.01, 0.01]
big = levels["price"].pct_change().shift(-1).abs() > 0.05
rows = {"all": levels.index, "bull": range(200), "bear": range(200, N), "inversion": range(169, 230), "before-big-moves": levels.index[big]}
expected = {
    "versions": {name: version(name) for name in ("pandas", "scipy", "statsmodels", "scikit-learn")},
    "columns": levels.to_dict("list"),
    "series": [described(name) for name in levels],
    "maps": {
        name: {"levels": levels.loc[at].corr().values.tolist(), "changes": changes.loc[at].corr().values.tolist()}
        for name, at in rows.items()
    },
    "blockP": clustered.pvalues[0],
    "holm": [p_values, multipletests(p_values, method="holm")[1].tolist()],
}
Path("test/expected/explore.json").write_text(json.dumps(expected, separators=(",", ":")).replace("NaN", "null") + "\n")
