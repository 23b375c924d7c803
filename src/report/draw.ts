// Runs in the browser, inlined in the page. It may import types only.
import type * as PlotLibrary from '@observablehq/plot';
import type { Chart, Curve, Estimate, Range, TrialPoint } from './chart-data.ts';

declare const Plot: typeof PlotLibrary;
declare const d3: { format(specifier: string): (value: number) => string };

type Options = PlotLibrary.PlotOptions;
type Of<Type> = Extract<Chart, { type: Type }>;

const GRID = { stroke: 'var(--rule)', strokeOpacity: 1 };
const TIP = { fill: 'var(--paper)', stroke: 'var(--faint)', textPadding: 6 };

const CENTRED = { labelAnchor: 'center', labelArrow: 'none' } as const;
const BAND = { stroke: 'var(--model)', strokeOpacity: 0.3, strokeWidth: 8 };
const DASHED = { stroke: 'var(--ink)', strokeDasharray: '3 3' };

const percent = (value: number): string => `${(100 * value).toFixed(1)}%`;

function marked(mark: Of<'trials'>['mark']): PlotLibrary.Markish {
  return [
    Plot.ruleX([mark.value], DASHED),
    Plot.text([mark], { x: 'value', text: 'name', frameAnchor: 'top', dy: -16, fill: 'var(--ink)' }),
  ];
}

/** A row for each name, with room for the longest. Rows go by their place, since names may repeat. */
function namedRows(names: readonly string[], width: number, rowHeight: number): Options {
  const marginLeft = Math.min(0.45 * width, 16 + 6.6 * Math.max(...names.map(({ length }) => length)));
  const fits = Math.floor((marginLeft - 16) / 6.6 + 0.01);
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

function timeSeries(curves: readonly Curve[], width: number, format: (value: number) => string): Options {
  const rows = (curve: Curve) =>
    curve.points.map(([time, value]) => ({ date: new Date(time), value, name: curve.name }));
  const ordered = [...curves].reverse();
  return {
    x: { type: 'utc', ticks: Math.min(10, width / 90), label: null },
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

function equity({ curves, start }: Of<'equity'>, width: number): Options {
  // A log scale has no zero, so a ruined account's line ends.
  const solvent = curves.map((curve) => ({ ...curve, points: curve.points.filter(([, value]) => value > 0) }));
  const money = (value: number): string => value.toLocaleString('en-US', { maximumFractionDigits: value < 10 ? 2 : 0 });
  const { x, marks = [] } = timeSeries(solvent, width, money);
  const ticks = logTicks(solvent.flatMap(({ points }) => points.map(([, value]) => value)));
  return {
    height: 300,
    x,
    y: {
      type: 'log',
      label: null,
      ticks,
      tickFormat: (value: number) => (value >= 1e6 ? value.toExponential(0) : money(value)),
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

function drawdown({ curves }: Of<'drawdown'>, width: number): Options {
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

function accuracy({ estimates }: Of<'accuracy'>, width: number): Options {
  const rows = [...estimates];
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
    ],
  };
}

function trials({ points, axis, format, mark }: Of<'trials'>, width: number): Options {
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

function ranges({ rows, format, mark }: Of<'ranges'>, width: number): Options {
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

function slices({ bars }: Of<'slices'>, width: number): Options {
  const rows = bars.map(({ from, to, value }) => ({ from: new Date(from), to: new Date(to), value }));
  const title = ({ from, to, value }: (typeof rows)[number]): string =>
    `${Plot.formatIsoDate(from)} to ${Plot.formatIsoDate(to)}: ${percent(value)}`;
  return {
    height: 170,
    x: { type: 'utc', ticks: Math.min(10, width / 90), label: null },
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

function reliability({ groups, axis }: Of<'reliability'>, width: number): Options {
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

function autopsy({ arms, models }: Of<'autopsy'>, width: number): Options {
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

function power({ curves }: Of<'power'>, width: number): Options {
  return {
    height: 300,
    marginBottom: 46,
    x: { label: 'How often the planted rule is right', ...CENTRED, tickFormat: '.0%', ticks: width / 130, inset: 12 },
    y: { label: null, tickFormat: '.0%', domain: [0, 1], ticks: 5 },
    marks: [
      Plot.gridY({ ...GRID, ticks: 5 }),
      ...curves.map(({ points, colour, main }) =>
        Plot.line([...points], { stroke: colour, strokeWidth: main ? 2.2 : 1.3, marker: 'circle' }),
      ),
    ],
  };
}

const CHARTS = { equity, drawdown, accuracy, trials, ranges, slices, reliability, autopsy, power };

for (const holder of document.querySelectorAll<HTMLElement>('.chart')) {
  const chart: Chart = JSON.parse(holder.querySelector('script')?.textContent ?? '');
  const describe = CHARTS[chart.type] as (chart: Chart, width: number) => Options;
  let drawnWidth = 0;
  const draw = (): void => {
    const width = Math.max(240, holder.clientWidth);
    if (width === drawnWidth) return;
    drawnWidth = width;
    const style = { fontFamily: 'inherit', fontSize: '12px' };
    holder.replaceChildren(
      Plot.plot({ width, marginLeft: 56, marginTop: 10, marginBottom: 36, style, ...describe(chart, width) }),
    );
  };
  draw();
  addEventListener('resize', draw);
}
