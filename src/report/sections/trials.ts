import { count, fixed, percent, settings, signedPercent } from '../../core/format.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import { mean } from '../../stats/moments.ts';
import type { Assessment, StudyResult } from '../../study/assessment.ts';
import type { ScoredTrial } from '../../study/entries.ts';
import { costOf } from '../../study/record.ts';
import { describePoint } from '../../study/trial.ts';
import { featureTerms, meaningsIn } from '../feature-terms.ts';
import { figure } from '../figure.ts';
import { type Html, html, table, term } from '../html.ts';

const MAX_DOTS = 2000;
const LISTED = 5;

export function trialsSection({ result, record, study, periods }: Assessment): Html {
  const { risk } = result.validation;
  const bySharpe = study.settings.objective === 'sharpe';
  const merit = (trial: ScoredTrial): number => -costOf(study.settings, trial);
  const { ranked } = record;
  // Evenly spaced ranks keep the shape of the spread, and the winner.
  const stride = Math.ceil(ranked.length / MAX_DOTS);
  const points = ranked
    .filter((trial, rank) => rank % stride === 0 && (!bySharpe || trial.sharpe !== null))
    .map((each) => ({
      model: each.model,
      value: merit(each),
      winner: each.id === result.winner.id,
      label: describePoint(each),
    }));
  const scale = bySharpe
    ? {
        axis: 'Sharpe ratio after costs',
        format: '.1f',
        mark: { name: 'buy and hold', value: periods.validation.backtests.buyAndHold.metrics.sharpe ?? 0 },
      }
    : { axis: 'Skill', format: '.1~%', mark: { name: 'best baseline', value: 0 } };
  const rows = ranked
    .slice(0, LISTED)
    .map(({ model, params, skill, accuracy, sharpe }, rank) => [
      term(`${rank + 1}. ${model}`, settings(params)),
      signedPercent(skill, 2),
      ...(risk ? [] : [percent(accuracy)]),
      fixed(sharpe),
    ]);
  const { features, model } = result.winner;
  // A word such as "return" is not the feature of that name.
  const meanings = readsWords(model) ? undefined : meaningsIn(study);
  const ahead = ranked.filter(({ skill }) => skill > 0).length;
  const median = ranked.map(({ skill }) => skill).sort((a, b) => a - b)[ranked.length >> 1];
  return html`
<section>
  <h2>Every trial</h2>
  <p>Of ${count(result.trials, 'trial')}, ${ahead === 0 ? 'none' : fixed(ahead, 0)} had a lower loss than the best baseline, and the middle one had a skill of ${signedPercent(median, 2)}.
  The best of many tries tends to look good even when none has an edge, which is what the p-value is corrected for.</p>
  ${features.length > 0 && html`<p>In its last fit on validation, the winner ranked these features highest:</p>${featureTerms(features, meanings)}`}
  ${figure({ type: 'trials', points, ...scale }, html`<b>Validation ${bySharpe ? 'Sharpe ratio' : 'skill'}</b> of ${stride > 1 ? `one trial in ${stride}` : 'each trial'}`)}
  ${table([['The best trials', 'Skill', ...(risk ? [] : ['Accuracy']), 'Sharpe'], ...rows])}
  ${seedsBlock(result)}
</section>`;
}

function seedsBlock({ winner: { seeds } }: StudyResult): Html | false {
  if (seeds.length < 2) return false;
  if (seeds.every(({ loss }) => loss === seeds[0].loss)) {
    return html`<p class="aside">The winner gave the same forecasts with each of ${seeds.length} seeds.</p>`;
  }
  const row = (name: string, values: number[], format: (value: number) => string): string[] => {
    const spread = [values[0], Math.min(...values), mean(values), Math.max(...values)];
    return [name, ...spread.map((value) => (Number.isNaN(value) ? fixed(null) : format(value)))];
  };
  const rows = [
    row(
      'Skill',
      seeds.map(({ skill }) => skill),
      (value) => signedPercent(value, 2),
    ),
    row(
      'Accuracy',
      seeds.map(({ accuracy }) => accuracy),
      percent,
    ),
    row(
      'Sharpe',
      seeds.map(({ sharpe }) => sharpe ?? NaN),
      fixed,
    ),
  ];
  return html`<h3>The winner with ${seeds.length} seeds</h3>
  <p>The same settings, fitted again with other random numbers. A lead that the other seeds do not share was partly luck.</p>
  ${table([['', 'Its own seed', 'Lowest', 'Mean', 'Highest'], ...rows])}`;
}
