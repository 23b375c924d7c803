# The trend network of Jahanbin and Zare Chahooki, as an ordinary study. Give it data with flags:
#   nopeek run examples/influencer-trend.yaml --prices btc.csv --prices eth.csv --posts tweets.csv --scorer hdba
horizon: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
features: [candles, levels]
# Take `weighted` where the likes were counted in time, or declare with `settled` when they are final.
postColumns: mean
models: bigru
search: grid
space:
  select: { by: correlation, keep: 10000 }
  bigru: { lookback: 7, units: 32, rate: 0.001, dropout: 0.2, batch: 32 }
