import { mean } from '../../stats/moments.ts';
import { CENTRED, GRID, LETTER_WIDTH, namedRows, type Of, type Options, Plot, TIP, timeAxis } from './shared.ts';

/** From -100 to 100, through the page's own colour, so that it suits both schemes. */
const tint = (r: number): string =>
  `color-mix(in srgb, var(--${r < 0 ? 'both' : 'model'}) ${Math.round(Math.abs(r))}%, var(--paper))`;
const decimal = (hundredths: number): string => (hundredths / 100).toFixed(2);
const AS_GIVEN = { type: 'identity' } as const;
const SMALLEST_NAMED_CELL = 5;
const MOST_NAMED = 50;

/** Where room is short, a series' own name says more than its file's. */
function fitted(name: string, width: number): string {
  return name.length * LETTER_WIDTH > 0.4 * width ? name.slice(name.indexOf('.') + 1) : name;
}

/** A square around each whole `x` and `y`. */
function square(inset: number) {
  type Cell = { x: number; y: number };
  return {
    x1: ({ x }: Cell) => x - 0.5,
    x2: ({ x }: Cell) => x + 0.5,
    y1: ({ y }: Cell) => y - 0.5,
    y2: ({ y }: Cell) => y + 0.5,
    inset,
  };
}

export function heat({ names, cells, views }: Of<'heat'>, width: number, view: number): Options {
  const { shown, cut } = views[view];
  const places = [...names.keys()].slice(0, shown);
  const named = namedRows(
    places.map((i) => `${fitted(names[i], width)}  ${i + 1}`),
    width,
    0,
  );
  const hasNames = (width - (named.marginLeft ?? 0)) / shown >= SMALLEST_NAMED_CELL && shown <= MOST_NAMED;
  const marginLeft = hasNames ? (named.marginLeft ?? 0) : 36;
  const side = Math.min(shown > 12 ? 22 : 40, (width - marginLeft - 12) / shown);
  const rowHeight = hasNames ? Math.max(14, side) : side;
  const all = places.flatMap((y) => places.map((x) => ({ x, y, r: cells[y][x] })));
  const known = all.flatMap(({ x, y, r }) => (r === null || x === y ? [] : { x, y, r }));
  const strong = known.filter(({ r }) => Math.abs(r) >= Math.floor(100 * cut + 1e-9));
  const numbers = {
    ticks: places.filter((i) => i % Math.ceil((hasNames ? 20 : 34) / side) === 0),
    tickFormat: (i: number) => `${i + 1}`,
  };
  const axis = { label: null, tickSize: 0, ...numbers };
  const end = shown - 0.5;
  return {
    width: marginLeft + side * shown + 12,
    height: rowHeight * shown + 28,
    marginLeft,
    marginRight: 12,
    marginTop: 4,
    marginBottom: 24,
    x: { ...axis, domain: [-0.5, end] },
    y: hasNames ? named.y : { ...axis, domain: [end, -0.5] },
    color: AS_GIVEN,
    marks: [
      Plot.frame({ fill: 'var(--wash)' }),
      Plot.rect(strong, { ...square(side > 7 ? 0.5 : 0), fill: ({ r }) => tint(0.85 * r) }),
      Plot.line(
        [
          [-0.5, -0.5],
          [end, end],
        ],
        { stroke: 'var(--faint)', strokeWidth: 1 },
      ),
      side > 30
        ? Plot.text(known, { x: 'x', y: 'y', text: ({ r }) => decimal(r), fill: 'var(--ink)', fontSize: 10 })
        : null,
      Plot.tip(
        known,
        Plot.pointer({
          x: 'x',
          y: 'y',
          title: ({ x, y, r }) => `${names[y]}\n${names[x]}\n${x > y ? 'changes' : 'levels'}: ${decimal(r)}`,
          ...TIP,
        }),
      ),
    ],
  };
}

export function lags({ lags: most, rows, views }: Of<'lags'>, width: number, view: number): Options {
  const shown = rows.slice(0, views[view]);
  const cells = shown.flatMap(({ name, cells, significant }, y) =>
    cells.flatMap((r, i) => (r === null ? [] : { name, x: i - most, y, r, stands: significant.includes(i) })),
  );
  const title = ({ name, x, r }: (typeof cells)[number]): string =>
    `${name}\n${x === 0 ? 'the same bar' : x < 0 ? `the move ${-x} before` : `the move ${x} after it was known`}: ${decimal(r)}`;
  const side = { frameAnchor: 'top', dy: -16, fill: 'var(--ink)', x: () => 0.5 } as const;
  return {
    ...namedRows(
      shown.map(({ name }) => fitted(name, width)),
      width,
      17,
    ),
    marginRight: 8,
    x: { label: null, domain: [-most - 0.5, most + 0.5], ticks: Math.min(2 * most, width / 90), tickFormat: 'd' },
    color: AS_GIVEN,
    marks: [
      // Leads are faint beside the same bar, so the tint is full at a correlation of one half.
      Plot.rect(cells, { ...square(0.4), fill: ({ r }) => tint(Math.max(-100, Math.min(100, 2 * r))) }),
      Plot.dot(
        cells.filter(({ stands }) => stands),
        { x: 'x', y: 'y', r: 2.4, fill: 'var(--ink)', stroke: 'var(--paper)', strokeWidth: 0.8 },
      ),
      Plot.ruleX([0.5], { stroke: 'var(--ink)' }),
      Plot.text(['← Price first'], { ...side, textAnchor: 'end', dx: -8 }),
      Plot.text(['Series first →'], { ...side, textAnchor: 'start', dx: 8 }),
      Plot.tip(cells, Plot.pointer({ x: 'x', y: 'y', title, ...TIP })),
    ],
  };
}

export function levelsAndChanges({ points }: Of<'levelsAndChanges'>): Options {
  const axis = { domain: [-1, 1], ticks: 4, inset: 8, ...CENTRED };
  const title = ({ name, levels, changes }: (typeof points)[number]): string =>
    `${name}\nlevels ${levels.toFixed(2)}, changes ${changes.toFixed(2)}`;
  return {
    height: 300,
    marginBottom: 44,
    x: { ...axis, label: 'Levels' },
    y: { ...axis, label: 'Changes' },
    color: AS_GIVEN,
    marks: [
      Plot.gridX({ ...GRID, ticks: 4 }),
      Plot.gridY({ ...GRID, ticks: 4 }),
      Plot.dot(points.toReversed(), {
        x: 'levels',
        y: 'changes',
        r: 4,
        fill: 'colour',
        fillOpacity: 0.85,
        title,
        tip: TIP,
      }),
    ],
  };
}

export function overlay({ times, series, periods }: Of<'overlay'>, width: number, view: number): Options {
  const curves = [series[view + 1], series[0]].filter(Boolean).map(({ name, logged, values }) => {
    const scaled = values.map((value) => (value === null ? NaN : logged ? Math.log(value) : value));
    const known = scaled.filter(Number.isFinite);
    const centre = mean(known);
    const deviation = Math.sqrt(mean(known.map((value) => (value - centre) ** 2))) || 1;
    return scaled.map((value, i) => ({
      name,
      date: new Date(times[i]),
      value: values[i],
      z: (value - centre) / deviation,
    }));
  });
  const band = (kind: string, options: Parameters<typeof Plot.rect>[1]) =>
    Plot.rect(
      periods.filter((period) => period.kind === kind),
      { x1: ({ from }) => new Date(from), x2: ({ to }) => new Date(to), ...options },
    );
  const title = ({ name, date, value }: (typeof curves)[0][0]): string =>
    `${name}\n${Plot.formatIsoDate(date)}: ${value}`;
  return {
    height: 320,
    marginLeft: 34,
    x: timeAxis(width),
    y: { label: null, ticks: 5, insetBottom: 12, insetTop: 4 },
    marks: [
      band('bull', { fill: 'var(--long)', fillOpacity: 0.1 }),
      band('bear', { fill: 'var(--short)', fillOpacity: 0.16 }),
      band('inversion', { fill: 'var(--both)', insetTop: 268 }),
      ...curves.map((curve, i) =>
        Plot.line(curve, {
          x: 'date',
          y: 'z',
          stroke: i === curves.length - 1 ? 'var(--ink)' : 'var(--model)',
          strokeWidth: 1.4,
        }),
      ),
      Plot.tip(curves.flat(), Plot.pointer({ x: 'date', y: 'z', title, ...TIP })),
    ],
  };
}
