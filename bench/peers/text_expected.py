"""Writes test/expected/text.json: inputs, and what the reference tools make of them. Run it from the project's root."""

import json
from importlib.metadata import version
from pathlib import Path

import numpy as np
from scipy.stats import ttest_1samp, wilcoxon
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

rng = np.random.default_rng(1)


def paired(differences):
    tests = {"pairedT": ttest_1samp(differences, 0), "wilcoxon": wilcoxon(differences)}
    return {"differences": differences, **{name: [test.statistic, test.pvalue] for name, test in tests.items()}}


def metrics():
    labels = rng.integers(0, 3, 60)
    support = np.round(rng.dirichlet([1, 1, 1], 60) + 0.3 * np.eye(3)[labels], 1)
    calls = support.argmax(1)
    return {
        "labels": labels,
        "support": support,
        "accuracy": accuracy_score(labels, calls),
        "macroF1": f1_score(labels, calls, average="macro"),
        "auc": [roc_auc_score(labels == k, support[:, k]) for k in range(3)],
        "confusion": confusion_matrix(labels, calls),
    }


def regression(classes):
    words = np.array("red sell fear flat wait the coin today news green buy hope".split())
    labels = rng.choice(classes, 70)
    texts = [" ".join(words[rng.binomial(11, 0.3 + 0.2 * label, rng.integers(1, 7))]) for label in labels]
    vectorizer = TfidfVectorizer(binary=True, ngram_range=(1, 2), min_df=2)
    model = OneVsRestClassifier(LogisticRegression(C=4, solver="liblinear", tol=1e-12))
    model.fit(vectorizer.fit_transform(texts[:60]), labels[:60])
    probabilities = model.predict_proba(vectorizer.transform(texts[60:]))
    return {"classes": classes, "texts": texts, "labels": labels[:60], "probabilities": probabilities}


def vader():
    """Random strings of the words that its rules read, so that the rules meet in every order."""
    pieces = """good|GOOD|bad|BAD|great|hate|ok|no|not|isn't|never|so|this|very|VERY|barely|but|least|at|without|doubt|or
        |kind of|sort of|the bomb|the shit|bad ass|kiss of death|to die for|yeah right|coin|it|a|:)|:(|good!|bad,|??|!!|😀
        |😡|win💔|hearts|flawed""".split("|")
    texts = [" ".join(piece.strip() for piece in rng.choice(pieces, rng.integers(1, 10))) for _ in range(300)]
    analyzer = SentimentIntensityAnalyzer()
    return [[text, analyzer.polarity_scores(text)["compound"]] for text in texts]


content = {
    "reference": ", ".join(f"{name} {version(name)}" for name in ["scipy", "scikit-learn", "vaderSentiment"]),
    "paired": [paired(np.round(rng.normal(0.3, 1, n), 4)) for n in (6, 50, 51)]
    + [paired(rng.integers(-2, 4, n).astype(float)) for n in (13, 14, 80)],
    "metrics": metrics(),
    "regressions": [regression([0, 2]), regression([0, 1, 2])],
    "vader": vader(),
}
text = json.dumps(content, separators=(",", ":"), ensure_ascii=False, default=lambda value: value.tolist())
Path("test/expected/text.json").write_text(text + "\n", encoding="utf-8")
