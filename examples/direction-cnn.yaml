# Aldo Flores Mendoza's search, as an ordinary study. Give it data with flags:
#   nopeek run examples/direction-cnn.yaml --prices btc.csv --with onchain.csv --with vix.csv
features: [indicators, zscores]
models: cnn
trials: 400
slippage: 0
riskFree: 0.04
space:
  select: { by: splits, keep: [20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75] }
  cnn:
    lookback: [10, 20, 30, 40, 50, 60, 70, 80]
    filters1: [32, 64, 128]
    filters2: [16, 32, 64]
    kernel: [3, 5]
    units: [64, 128, 256]
    dropout: [0.3, 0.5]
    rate: [0.001, 0.0005]
    batch: [32, 64]
    patience: [5, 10]
