# The grid of Baroiu, Diaconita and Oprea, as an ordinary study. Give it data with flags, and fewer trials to start with:
#   nopeek run examples/onchain-lstm.yaml --prices btc.csv --with onchain.csv --trials 100
target: price
horizon: [1, 3, 5, 7, 10, 14]
features: levels
models: lstm
trials: 291600
refit: 100
space:
  smooth:
    window:
      [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]
  difference: { when: adf }
  select: { by: price, keep: 10000, threshold: [0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95] }
  lstm:
    lookback: 1
    units: [8, 16, 32, 64, 128]
    rate: [0.0001, 0.001, 0.01]
    dropout: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
    batch: 32
    epochs: 100
    patience: 0
