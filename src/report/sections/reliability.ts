import type { Reliability } from '../../evidence/reliability.ts';
import { figure } from '../figure.ts';
import { type Html, html } from '../html.ts';
import type { NamedPeriod } from './periods.ts';

export function reliabilitySection(groups: readonly Reliability[], { name, card }: NamedPeriod): Html | false {
  const [said, came] =
    card.kind === 'probability' ? ['Forecast chance of a rise', 'Share that rose'] : ['Forecast return', 'Mean return'];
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
