"""The figures of `explore`, with pandas and statsmodels on one core. Prints the seconds, without the imports."""

import json
import os
import sys
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import mutual_info_score
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import adfuller

files = json.loads(Path(sys.argv[2]).read_text())
start = time.perf_counter()
prices, others = (pd.read_csv(files[key], index_col=0, parse_dates=True) for key in ("prices", "with"))
levels = prices.join(others).iloc[: int(0.8 * len(prices))]
changes = np.log(levels).diff()
close, moves = levels["close"], changes["close"]

levels.describe(), levels.skew(), levels.kurt()
for frame in (levels, changes):
    for name in frame:
        adfuller(frame[name].dropna())
    frame.corrwith(frame["close"], method="spearman")

# Stand-ins of the same size for the periods, which take no time to find.
place = np.arange(len(levels)) % 400
for rows in (place >= 0, place < 200, place >= 200, place % 200 < 60, moves.shift(-1).abs() > 0.05):
    levels[rows].corr(), changes[rows].corr(), levels[rows].agg(["mean", "std"])

for frame, price, lags in ((changes, moves, range(-14, 16)), (levels, close, (0, 1, 3, 5, 7, 10, 14))):
    p_values = []
    for lag in lags:
        later = price.shift(-lag)
        rows = later.notna() & frame.notna().all(axis=1)
        p_values.extend(stats.pearsonr(frame[rows].to_numpy(), later[rows].to_numpy()[:, None], axis=0).pvalue)
    multipletests(p_values, method="holm")

bins = changes.dropna().apply(lambda column: pd.qcut(column, 5, labels=False))
for name in bins:
    mutual_info_score(bins[name], bins["close"]), mutual_info_score(bins[name].iloc[:-2], bins["close"].iloc[2:])
print(time.perf_counter() - start)
