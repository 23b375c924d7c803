import { CENTRED, DASHED, d3, GRID, type Of, type Options, Plot, TIP } from './shared.ts';

/** More would only thicken the line. */
const MOST_DOTS = 20;

export function lines({ x, y, curves, chance }: Of<'lines'>, width: number): Options {
  const dots = curves.flatMap(({ name, points }) => points.map(([along, value]) => ({ name, along, value })));
  const title = ({ name, along, value }: (typeof dots)[number]): string =>
    `${name}\n${x.name}: ${d3.format(x.format)(along)}\n${y.name}: ${d3.format(y.format)(value)}`;
  return {
    height: 340,
    marginBottom: 46,
    marginTop: 28,
    x: { label: x.name, ...CENTRED, tickFormat: x.format, ticks: Math.min(10, width / 70), inset: 8 },
    y: { label: y.name, labelArrow: 'none', tickFormat: y.format, ticks: 5, nice: true, domain: y.domain },
    marks: [
      Plot.gridY({ ...GRID, ticks: 5 }),
      Plot.line([...chance], DASHED),
      ...curves.map(({ points, colour }) => Plot.line([...points], { stroke: colour, strokeWidth: 1.8 })),
      ...curves.map(({ points, colour }) =>
        Plot.dot(points.length > MOST_DOTS ? [] : [...points], { fill: colour, r: 2.5 }),
      ),
      Plot.tip(dots, Plot.pointer({ x: 'along', y: 'value', title, ...TIP })),
    ],
  };
}
