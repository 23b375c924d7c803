import type * as PlotLibrary from '@observablehq/plot';
import type { Chart } from '../chart-data.ts';

/** The page loads both before its own script. */
export const { Plot, d3 } = globalThis as unknown as {
  Plot: typeof PlotLibrary;
  d3: { format(specifier: string): (value: number) => string };
};

export type Options = PlotLibrary.PlotOptions;
export type Of<Type> = Extract<Chart, { type: Type }>;

export const GRID = { stroke: 'var(--rule)', strokeOpacity: 1 };
export const TIP = { fill: 'var(--paper)', stroke: 'var(--faint)', textPadding: 6 };

export const LETTER_WIDTH = 6.6;

export const CENTRED = { labelAnchor: 'center', labelArrow: 'none' } as const;
export const BAND = { stroke: 'var(--model)', strokeOpacity: 0.3, strokeWidth: 8 };
export const DASHED = { stroke: 'var(--ink)', strokeDasharray: '3 3' };

export const percent = (value: number): string => `${(100 * value).toFixed(1)}%`;

export const timeAxis = (width: number): Options['x'] => ({
  type: 'utc',
  ticks: Math.min(10, width / 90),
  label: null,
});

export function marked(mark: Of<'trials'>['mark']): PlotLibrary.Markish {
  return [
    Plot.ruleX([mark.value], DASHED),
    Plot.text([mark], { x: 'value', text: 'name', frameAnchor: 'top', dy: -16, fill: 'var(--ink)' }),
  ];
}

/** A row for each name, with room for the longest. Rows go by their place, since names may repeat. */
export function namedRows(names: readonly string[], width: number, rowHeight: number): Options {
  const marginLeft = Math.min(0.45 * width, 16 + LETTER_WIDTH * Math.max(...names.map(({ length }) => length)));
  const fits = Math.floor((marginLeft - 16) / LETTER_WIDTH + 0.01);
  const short = (name: string): string =>
    name.length > fits ? `${name.slice(0, fits >> 1)}…${name.slice(1 - Math.ceil(fits / 2))}` : name;
  return {
    height: 62 + rowHeight * names.length,
    marginLeft,
    marginTop: 26,
    y: {
      label: null,
      domain: [names.length - 0.5, -0.5],
      ticks: [...names.keys()],
      tickFormat: (i: number) => short(names[i]),
      tickSize: 0,
    },
  };
}
