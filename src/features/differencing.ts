import { oneOf } from '../core/space.ts';
import { dickeyFuller } from '../stats/dickey-fuller.ts';
import type { Preparation } from './preparation.ts';
import { columnOf } from './rows.ts';

/** With `adf`, replaces by its change each feature that the Dickey-Fuller test does not find stationary in training. */
export const difference: Preparation<{ when: 'never' | 'adf' }, boolean[]> = {
  space: { when: oneOf(['never'], ['never', 'adf']) },
  isIdle: ({ when }) => when === 'never',
  fit: (rows, _outcomes, _params, checkpoint) =>
    rows.names.map((_, feature) => {
      checkpoint();
      return !dickeyFuller(columnOf(rows, feature)).stationary;
    }),
  apply(differenced, rows) {
    const width = rows.names.length;
    return {
      ...rows,
      names: rows.names.map((name, feature) => (differenced[feature] ? `${name}.differenced` : name)),
      values: rows.values.map((value, i) =>
        differenced[i % width] ? value - (rows.values[i - width] ?? value) : value,
      ),
    };
  },
};
