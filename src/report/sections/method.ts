import { count } from '../../core/format.ts';
import type { Assessment } from '../../study/assessment.ts';
import { partName } from '../../study/modules.ts';
import { type Html, html } from '../html.ts';

const SEARCHES = { random: 'random search', grid: 'grid search', tpe: 'search by tree-structured Parzen estimator' };

export function methodSection({ result, study }: Assessment): Html {
  const { tries, coin, target, horizon } = result;
  const { features, window, objective, search, horizon: horizons } = study.settings;
  const others = tries.families - 1;
  return html`
<section>
  <h2>How the verdict was reached</h2>
  <dl class="facts">
    <dt>Fitting</dt>
    <dd>Every trial walked forward through ${count(study.folds.length, 'fold')}, refitted each ${count(study.refit, 'bar')} on
    ${window === undefined ? 'all earlier bars' : `the last ${count(window, 'bar')}`} whose outcome, ${count(horizon, 'bar')} ahead, was known by then.
    Feature selection, scaling and early stopping saw those bars only.</dd>
    <dt>Features</dt>
    <dd>${features.map(partName).join(', ')}; all computed from the past alone.</dd>
    <dt>Winner</dt>
    <dd>The trial with the ${objective === 'sharpe' ? 'highest Sharpe ratio after costs' : 'highest skill'} on validation, in a ${SEARCHES[search]}${horizons.length > 1 && ` that also chose among horizons of ${horizons.join(', ')} bars`}.</dd>
    <dt>Validation</dt>
    <dd>Hansen's test for superior predictive ability asks whether any trial beats the best baseline, allowing for all
    ${count(tries.pooled, 'trial')} made on these dates.${others > 0 && ` Its p-value is multiplied by ${tries.families}, since ${count(others, 'other set')} of dates or outcomes ${others > 1 ? 'were' : 'was'} searched too.`}${tries.coins > 1 && ` Both it and the holdout's are multiplied by ${tries.coins}, the number of coins that were studied together.`}</dd>
    <dt>Holdout</dt>
    <dd>Only the winner is scored, still refitting as it goes. It needs positive skill, and must pass Clark and West's test after a correction for earlier openings.</dd>
    <dt>Ledger</dt>
    <dd>For ${coin} ${target} it holds ${count(tries.studies, 'study', 'studies')}, ${count(tries.trials, 'trial')} and ${count(tries.openings, 'opening')} of a holdout.
    It guards against fooling oneself: it cannot count tries made in another workspace, or in one that was deleted.</dd>
  </dl>
</section>`;
}
