"""Times one peer on the work in a JSON file that bench/run.js wrote, and prints the seconds. Imports are not timed."""

import json
import multiprocessing
import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", TF_CPP_MIN_LOG_LEVEL="3", CUDA_VISIBLE_DEVICES="")

import numpy as np


def array(spec):
    return np.fromfile(spec["file"], spec["type"]).reshape(spec["shape"])


def torch_fit(job):
    import torch
    from networks import LOSSES, NETWORKS

    torch.set_num_threads(1)
    params, train = job["params"], job["train"]
    x, y = torch.from_numpy(array(job["x"])), torch.from_numpy(array(job["y"])).float()
    x = (x - x[:train].mean(0)) / x[:train].std(0)
    padded = torch.cat([torch.zeros(params["lookback"] - 1, x.shape[1]), x])
    windows = padded.unfold(0, params["lookback"], 1).transpose(1, 2).contiguous()
    model = NETWORKS[job["model"]](x.shape[1], **params)
    adam = torch.optim.Adam([p for p in model.parameters() if p.requires_grad], params["rate"], fused=True)
    for _ in range(params["epochs"]):
        for batch in torch.randperm(train).split(params["batch"]):
            adam.zero_grad()
            LOSSES["probability"](model(windows[batch]), y[batch]).backward()
            adam.step()
    with torch.inference_mode():
        model.eval()(windows[train:]).sigmoid()


def keras_fit(job):
    import keras
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    params, train = job["params"], job["train"]
    x, y = array(job["x"])[:, None, :], array(job["y"])
    x, y = (x - x[:train].mean(0)) / (x[:train].std(0) + 1e-12), (y - y.mean()) / y.std()
    layers = keras.layers
    model = keras.Sequential([keras.Input(x.shape[1:])])
    for last in (False, True):
        model.add(layers.LSTM(params["units"], return_sequences=not last, unroll=True))
        model.add(layers.Dropout(params["dropout"]))
    model.add(layers.Dense(1))
    # One call into the graph for each epoch is the fastest way to use `fit`.
    model.compile(keras.optimizers.Adam(params["rate"]), "mse", steps_per_execution=-(-len(y) // params["batch"]))
    model.fit(x[: len(y)], y, params["batch"], params["epochs"], verbose=0)
    model(x[train:])
    keras.backend.clear_session()


def warm_up(fit, job, ready):
    fit({**job, "params": {**job["params"], "epochs": 1}})
    ready.wait()


def in_parallel(fit, work):
    """One process for each core."""
    context = multiprocessing.get_context("spawn")
    ready = context.Barrier(work["cores"] + 1)
    with context.Pool(work["cores"], warm_up, (fit, work["jobs"][0], ready)) as pool:
        ready.wait(300)
        start = time.perf_counter()
        pool.map(fit, work["jobs"], 1)
        return time.perf_counter() - start


def warm_median(action, repeats):
    action()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def booster(work):
    import lightgbm

    x, y = array(work["x"]), array(work["y"])
    settings = {"objective": "binary", "num_threads": 1, "verbose": -1}
    return warm_median(lambda: lightgbm.train(settings, lightgbm.Dataset(x, y), 100), work["repeats"])


def backtests(work):
    import pandas as pd
    import vectorbt

    close, long = pd.Series(array(work["close"])), pd.DataFrame(array(work["calls"]).T >= 0.5)

    def action():
        book = vectorbt.Portfolio.from_signals(close, long, ~long, direction="both", fees=0.001, init_cash=1000, freq="1D")
        return book.total_return(), book.sharpe_ratio(), book.max_drawdown()

    return warm_median(action, work["repeats"])


def panel(work):
    import pandas as pd

    start = time.perf_counter()
    prices, series = (pd.read_csv(work[role], parse_dates=["time"]) for role in ("prices", "with"))
    prices.to_parquet(work["prices"] + ".parquet")
    series.to_parquet(work["with"] + ".parquet")
    pd.merge_asof(prices, series.assign(time=series.time + pd.Timedelta("6h")), on="time")
    return time.perf_counter() - start


def superior_ability(work):
    from arch.bootstrap import SPA

    losses = -array(work["gains"]).T
    start = time.perf_counter()
    SPA(np.zeros(len(losses)), losses, block_size=work["block"], reps=work["resamples"], seed=1).compute()
    return time.perf_counter() - start


PEERS = {
    "arch": superior_ability,
    "pandas": panel,
    "PyTorch": lambda work: in_parallel(torch_fit, work),
    "Keras": lambda work: in_parallel(keras_fit, work),
    "LightGBM": booster,
    "vectorbt": backtests,
}

if __name__ == "__main__":
    with open(sys.argv[2]) as file:
        print(PEERS[sys.argv[1]](json.load(file)))
