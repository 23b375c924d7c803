"""Writes test/expected/words.json. Run it from the project's root."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

rng = np.random.default_rng(1)
classes = rng.integers(0, 3, 40)
counts = rng.poisson(0.3 + 0.4 * (np.arange(9) % 3 == classes[:, None]))
counts[counts.sum(1) == 0, 0] = 1
content = {"reference": f"scikit-learn {sklearn.__version__}", "counts": counts.tolist(), "classes": classes.tolist()}
for name, model in {"bernoulli": BernoulliNB, "multinomial": MultinomialNB}.items():
    content[name] = model(alpha=0.5).fit(counts, classes).predict_proba(counts).round(12).tolist()
svm = LinearSVC(C=2, tol=1e-10, max_iter=100_000).fit(normalize(counts > 0), classes == 0)
content["svm"] = np.append(svm.coef_, svm.intercept_).round(10).tolist()
Path("test/expected/words.json").write_text(json.dumps(content, separators=(",", ":")) + "\n")
