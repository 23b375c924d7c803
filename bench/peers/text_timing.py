"""Times a peer of the text scorers, as timing.py does for the others."""

import json
import sys

from timing import warm_median  # First, because it limits the threads.

from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def vader(work):
    analyzer = SentimentIntensityAnalyzer()
    return lambda: [analyzer.polarity_scores(text) for text in work["texts"]]


def regression(work):
    kinds = [{"ngram_range": (1, 2)}]
    if work["letters"]:
        kinds.append({"analyzer": "char_wb", "ngram_range": (work["letters"],) * 2})

    def action():
        counts = [CountVectorizer(binary=True, min_df=2, **kind).fit_transform(work["texts"]) for kind in kinds]
        rows = TfidfTransformer().fit_transform(hstack(counts, format="csr"))
        # Its fastest solver on these rows, stopped as early as ours.
        return LogisticRegression(C=work["c"], solver="liblinear", dual=True, tol=0.1).fit(rows, work["labels"])

    return action


with open(sys.argv[2], encoding="utf-8") as file:
    work = json.load(file)
print(warm_median({"vaderSentiment": vader, "scikit-learn": regression}[sys.argv[1]](work), work["repeats"]))
