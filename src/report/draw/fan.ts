import { amount } from '../../core/format.ts';
import { GRID, type Of, type Options, Plot, TIP, timeAxis } from './shared.ts';

export function fan({ closes, bands }: Of<'fan'>, width: number): Options {
  const x = ({ time }: { time: number }): Date => new Date(time);
  const past = closes.map(([time, close]) => ({ time, close }));
  const edges = bands.flatMap((band) =>
    band.slice(1).flatMap(({ time, low, high }) => [low, high].map((close) => ({ time, close }))),
  );
  return {
    height: 340,
    marginLeft: 24 + 7 * amount(bands[0][0].low).length,
    x: timeAxis(width),
    y: { label: null, tickFormat: amount, ticks: 6, nice: true },
    marks: [
      Plot.gridY({ ...GRID, ticks: 6 }),
      ...bands.map((band) =>
        Plot.areaY([...band], { x, y1: 'low', y2: 'high', fill: 'var(--model)', fillOpacity: 0.16 }),
      ),
      Plot.line(past, { x, y: 'close', stroke: 'var(--ink)', strokeWidth: 1.5 }),
      Plot.dot(past.slice(-1), { x, y: 'close', fill: 'var(--ink)', r: 3.5 }),
      Plot.tip(
        [...past, ...edges],
        Plot.pointer({
          x,
          y: 'close',
          title: (point) => `${Plot.formatIsoDate(x(point))}: ${amount(point.close)}`,
          ...TIP,
        }),
      ),
    ],
  };
}
