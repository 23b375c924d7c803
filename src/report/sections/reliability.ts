import { mapValues } from '../../core/arrays.ts';
import type { Reliability } from '../../evidence/reliability.ts';
import { figure } from '../figure.ts';
import { type Html, html } from '../html.ts';
import type { NamedPeriod } from './periods.ts';

const AXES = {
  probability: ['Forecast chance of a rise', 'Share that rose'],
  bigMove: ['Forecast chance of a big move', 'Share with a big move'],
  return: ['Forecast return', 'Mean return'],
  variance: ['Forecast volatility', 'Volatility that came'],
};

export function reliabilitySection(all: readonly Reliability[], { name, card }: NamedPeriod): Html | false {
  const [said, came] = AXES[card.risk && card.kind === 'probability' ? 'bigMove' : card.kind];
  const root = (value: number): number => (card.kind === 'variance' ? Math.sqrt(Math.max(0, value)) : value);
  const groups = all.map(({ calls, ...figures }) => ({ calls, ...mapValues(figures, root) }));
  return (
    groups.length > 0 &&
    html`
<section>
  <h2>Does it mean what it says?</h2>
  <p>The ${name.toLowerCase()} forecasts, in groups from the lowest to the highest. Well-calibrated ones lie on the dashed line.
  A flatter run of dots is overconfident, and a level one knows nothing.</p>
  ${figure({ type: 'reliability', groups, axis: said }, html`<b>${came}</b> in each group, with its 95% interval`)}
</section>`
  );
}
