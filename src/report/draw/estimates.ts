import type { Estimate, Range, TrialPoint } from '../chart-data.ts';
import {
  BAND,
  CENTRED,
  DASHED,
  d3,
  GRID,
  marked,
  namedRows,
  type Of,
  type Options,
  Plot,
  percent,
  TIP,
} from './shared.ts';

export function accuracy({ estimates }: Of<'accuracy'>, width: number): Options {
  const rows = [...estimates];
  const title = (row: Estimate): string =>
    `${percent(row.accuracy)}, from ${percent(row.low)} to ${percent(row.high)}\nBase rate ${percent(row.baseRate)}\nBest baseline ${percent(row.baselineAccuracy)}`;
  return {
    height: 46 + 58 * rows.length,
    marginLeft: 78,
    x: { label: null, tickFormat: '.0%', nice: true, ticks: width / 130, inset: 12 },
    y: { label: null, domain: rows.map(({ name }) => name), tickSize: 0 },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 130 }),
      Plot.ruleY(rows, { y: 'name', x1: 'low', x2: 'high', ...BAND }),
      Plot.dot(rows, { y: 'name', x: 'baseRate', symbol: 'diamond', fill: 'var(--ink)', r: 3.5 }),
      Plot.dot(rows, { y: 'name', x: 'accuracy', fill: 'var(--model)', r: 5.5 }),
      Plot.text(rows, {
        y: 'name',
        x: 'accuracy',
        text: (row: Estimate) => percent(row.accuracy),
        dy: -17,
        fill: 'var(--model)',
        fontWeight: 600,
      }),
      Plot.dot(rows, { y: 'name', x: 'baselineAccuracy', stroke: 'var(--ink)', strokeWidth: 1.2, r: 7.5 }),
      Plot.tip(rows, Plot.pointerY({ y: 'name', x: 'accuracy', title, ...TIP })),
    ],
  };
}

export function trials({ points, axis, format, mark }: Of<'trials'>, width: number): Options {
  const models = [...new Set(points.map(({ model }) => model))];
  // The golden ratio spreads the dots evenly across their row, the same way each time.
  const rows = points.map((point, i) => ({
    ...point,
    y: models.indexOf(point.model) + (point.winner ? 0 : 0.56 * (((i * 0.618034) % 1) - 0.5)),
  }));
  const winner = rows.filter((point: TrialPoint) => point.winner);
  const at = { x: 'value', y: 'y' };
  return {
    ...namedRows(models, width, 62),
    marginBottom: 46,
    x: { label: axis, ...CENTRED, tickFormat: format, ticks: width / 110, inset: 36 },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 110 }),
      marked(mark),
      Plot.dot(rows, { ...at, r: 3.2, fill: 'var(--hold)', fillOpacity: 0.65 }),
      Plot.dot(winner, { ...at, r: 5.5, fill: 'var(--model)', stroke: 'var(--paper)' }),
      Plot.text(winner, {
        ...at,
        text: () => 'winner',
        dy: -14,
        fill: 'var(--model)',
        stroke: 'var(--paper)',
        fontWeight: 600,
      }),
      Plot.tip(rows, Plot.pointer({ ...at, title: 'label', lineWidth: 28, ...TIP })),
    ],
  };
}

export function ranges({ rows, format, mark }: Of<'ranges'>, width: number): Options {
  const placed = rows.map((row, y) => ({ ...row, y }));
  const text = d3.format(format);
  const label = ({ name, value, low, high }: Range): string =>
    `${name}\n${text(value)}, from ${text(low)} to ${text(high)}`;
  return {
    ...namedRows(
      rows.map(({ name }) => name),
      width,
      26,
    ),
    x: { label: null, tickFormat: format, ticks: width / 150, inset: 24 },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 150 }),
      marked(mark),
      Plot.ruleY(placed, { y: 'y', x1: 'low', x2: 'high', ...BAND }),
      Plot.dot(placed, { y: 'y', x: 'value', fill: 'var(--model)', r: 4.5 }),
      Plot.tip(placed, Plot.pointerY({ y: 'y', x: 'value', title: label, ...TIP })),
    ],
  };
}

export function reliability({ groups, axis }: Of<'reliability'>, width: number): Options {
  const rows = [...groups];
  const ends = [rows[0].forecast, rows[rows.length - 1].forecast];
  const title = ({ forecast, observed, calls }: (typeof rows)[number]): string =>
    `${calls} forecasts of ${percent(forecast)}: ${percent(observed)}`;
  return {
    height: 300,
    marginBottom: 46,
    x: { label: axis, ...CENTRED, tickFormat: '.2~%', ticks: width / 130, inset: 24 },
    y: { label: null, tickFormat: '.2~%', ticks: 5, nice: true },
    marks: [
      Plot.gridY({ ...GRID, ticks: 5 }),
      Plot.line(
        ends.map((end) => [end, end]),
        DASHED,
      ),
      Plot.ruleX(rows, { x: 'forecast', y1: 'low', y2: 'high', ...BAND }),
      Plot.dot(rows, { x: 'forecast', y: 'observed', fill: 'var(--model)', r: 4.5, title, tip: TIP }),
    ],
  };
}

export function autopsy({ arms, models }: Of<'autopsy'>, width: number): Options {
  const dots = arms.flatMap(({ accuracies }, row) =>
    accuracies.flatMap((seeds, i) =>
      seeds.map((x) => ({ x, y: row + 0.7 * ((i + 0.5) / models.length - 0.5), ...models[i] })),
    ),
  );
  return {
    ...namedRows(
      arms.map(({ name }) => name),
      width,
      40,
    ),
    marginTop: 6,
    x: { label: null, tickFormat: '.0%', ticks: width / 130, inset: 16, nice: true },
    color: { type: 'identity' },
    marks: [
      Plot.gridX({ ...GRID, ticks: width / 130 }),
      Plot.ruleY(
        [...arms.keys()].map((row) => row + 0.5),
        GRID,
      ),
      Plot.dot([...arms], { x: 'baseRate', y: (_, row) => row, symbol: 'diamond', fill: 'var(--ink)', r: 3 }),
      Plot.dot(dots, {
        x: 'x',
        y: 'y',
        fill: 'colour',
        fillOpacity: 0.8,
        r: 4,
        title: ({ name, x }) => `${name}: ${percent(x)}`,
        tip: TIP,
      }),
    ],
  };
}
