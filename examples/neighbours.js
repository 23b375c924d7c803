// Your own model: nopeek run --prices btc.csv --models linear,examples/neighbours.js

const featuresAt = ({ names, values }, bar) => values.subarray(bar * names.length, (bar + 1) * names.length);

/**
 * The mean outcome of the training bars that look most like this one. It serves any target.
 * @type {import('nopeek').UserModel}
 */
export default {
  space: { neighbours: [50, 200] },

  fit(rows, outcomes, { neighbours }) {
    const examples = Array.from(rows.at, (bar, i) => ({
      features: featuresAt(rows, bar),
      outcome: outcomes.values[i],
    }));
    return { examples, neighbours };
  },

  predict({ examples, neighbours }, rows) {
    const now = featuresAt(rows, rows.at[0]);
    const distance = (features) => features.reduce((total, value, i) => total + (value - now[i]) ** 2, 0);
    const nearest = examples
      .map(({ features, outcome }) => ({ distance: distance(features), outcome }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, neighbours);
    return nearest.reduce((total, { outcome }) => total + outcome, 0) / nearest.length;
  },
};
