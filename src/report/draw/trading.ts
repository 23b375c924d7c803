import type { Curve } from '../chart-data.ts';
import { GRID, type Of, type Options, Plot, percent, TIP, timeAxis } from './shared.ts';

function timeSeries(curves: readonly Curve[], width: number, format: (value: number) => string): Options {
  const rows = (curve: Curve) =>
    curve.points.map(([time, value]) => ({ date: new Date(time), value, name: curve.name }));
  const ordered = [...curves].reverse();
  return {
    x: timeAxis(width),
    marks: [
      ...ordered.map((curve) =>
        Plot.line(rows(curve), { x: 'date', y: 'value', stroke: curve.colour, strokeWidth: curve.main ? 1.9 : 1.1 }),
      ),
      Plot.tip(
        curves.flatMap(rows),
        Plot.pointer({
          x: 'date',
          y: 'value',
          title: ({ name, date, value }) => `${name}\n${Plot.formatIsoDate(date)}: ${format(value)}`,
          ...TIP,
        }),
      ),
    ],
  };
}

export function equity({ curves, start }: Of<'equity'>, width: number): Options {
  // A log scale has no zero, so a ruined account's line ends.
  const solvent = curves.map((curve) => ({ ...curve, points: curve.points.filter(([, value]) => value > 0) }));
  const money = (value: number): string =>
    value.toLocaleString('en-US', value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 });
  const { x, marks = [] } = timeSeries(solvent, width, money);
  const ticks = logTicks(solvent.flatMap(({ points }) => points.map(([, value]) => value)));
  return {
    height: 300,
    x,
    y: {
      type: 'log',
      label: null,
      ticks,
      tickFormat: (value: number) => (value >= 1e6 || value < 0.001 ? value.toExponential(0) : money(value)),
    },
    marks: [Plot.gridY(ticks, GRID), Plot.ruleY([start], { stroke: 'var(--faint)' }), ...marks],
  };
}

/** Round values, as dense as stays readable. */
function logTicks(values: readonly number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const ladders = [
    [1, 1.1, 1.2, 1.3, 1.4, 1.5, 2, 3, 4, 5, 6, 7, 8, 9, 9.5],
    [1, 1.5, 2, 3, 4, 6, 8],
    [1, 2, 5],
    [1, 3],
    [1],
  ];
  const powers = Array.from({ length: 60 }, (_, i) => 10 ** (i - 10));
  const options = ladders.map((steps) =>
    powers.flatMap((power) => steps.map((step) => step * power)).filter((tick) => tick >= low && tick <= high),
  );
  return options.find((ticks) => ticks.length <= 9) ?? options[options.length - 1];
}

export function drawdown({ curves }: Of<'drawdown'>, width: number): Options {
  const { x, marks = [] } = timeSeries(curves, width, percent);
  const [{ points, colour }] = curves;
  return {
    height: 170,
    x,
    y: { label: null, tickFormat: '.0%', ticks: 4, nice: true },
    marks: [
      Plot.gridY({ ...GRID, ticks: 4 }),
      Plot.areaY([...points], { x: ([time]) => new Date(time), y: '1', fill: colour, fillOpacity: 0.1 }),
      ...marks,
    ],
  };
}

export function rolling({ curves }: Of<'rolling'>, width: number): Options {
  const { x, marks = [] } = timeSeries(curves, width, (ratio) => ratio.toFixed(2));
  return {
    height: 200,
    x,
    y: { label: null, ticks: 5, nice: true },
    marks: [Plot.gridY({ ...GRID, ticks: 5 }), Plot.ruleY([0], { stroke: 'var(--faint)' }), ...marks],
  };
}

export function slices({ bars }: Of<'slices'>, width: number): Options {
  const rows = bars.map(({ from, to, value }) => ({ from: new Date(from), to: new Date(to), value }));
  const title = ({ from, to, value }: (typeof rows)[number]): string =>
    `${Plot.formatIsoDate(from)} to ${Plot.formatIsoDate(to)}: ${percent(value)}`;
  return {
    height: 170,
    x: timeAxis(width),
    y: { label: null, tickFormat: '.0~%', ticks: 4, nice: true },
    marks: [
      Plot.gridY({ ...GRID, ticks: 4 }),
      Plot.rectY(rows, {
        x1: 'from',
        x2: 'to',
        y: 'value',
        fill: ({ value }) => (value > 0 ? 'var(--model)' : 'var(--both)'),
        insetRight: 1,
        title,
        tip: TIP,
      }),
      Plot.ruleY([0], { stroke: 'var(--faint)' }),
    ],
  };
}
