# The Bernoulli sentiment strategy and its variants, as an ordinary study. Give it data with flags:
#   nopeek run examples/naive-bayes.yaml --prices btc.csv --posts tweets.csv
models: naive-bayes
search: grid
space:
  naive-bayes: { size: [100, 500, 2000, 10000], stem: "yes", classes: [2, 3, 5, 10] }
