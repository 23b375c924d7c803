import { signedPercent } from '../../core/format.ts';
import type { Assessment, StudyResult } from '../../study/assessment.ts';
import { featureTerms, meaningsIn } from '../feature-terms.ts';
import { figure } from '../figure.ts';
import { type Html, html, table } from '../html.ts';

const ANSWERS = { helps: 'Helps', hurts: 'Hurts', 'not-shown': 'Not shown', unused: 'Not used' };

const skillText = (value: number): string => signedPercent(value, 2);

export function contributionsSection(assessment: Assessment): Html | false {
  const { result } = assessment;
  const { contributions, importance } = result;
  return (
    contributions.length + importance.length > 0 &&
    html`
<section>
  <h2>${contributions.length > 0 ? 'Does each input help?' : 'What it goes by'}</h2>
  ${contributions.length > 0 && answersBlock(result)}
  ${importance.length > 0 && importanceBlock(assessment)}
</section>`
  );
}

function answersBlock({ contributions }: StudyResult): Html {
  const rows = contributions.map(({ name, answer, used, gain, low, high, ...skill }) => [
    name,
    html`<b class="${answer}">${ANSWERS[answer]}</b>`,
    ...[skill.with, skill.without, gain].map(skillText),
    used ? `${skillText(low)} to ${skillText(high)}` : '',
  ]);
  return html`
  <p>The best trial was refitted on the validation dates without each input in turn. An input helps only if the whole interval is above 0,
  no runner-up does as well without it, and the search has an edge to share out. Two inputs that say the same thing cover for each other.</p>
  ${table([['', 'Answer', 'Skill with it', 'Without', 'Gain', 'Interval'], ...rows], 'll')}`;
}

function importanceBlock({ result: { importance, contributions, verdict }, study }: Assessment): Html {
  const rows = importance.map(({ feature, gain, low, high }) => ({ name: feature, value: gain, low, high }));
  return html`
  ${contributions.length > 0 && html`<h3>The features that it leans on</h3>`}
  <p>Each feature in turn had its values swapped for those of other dates, after fitting.
  ${verdict !== 'edge' && 'A model leans on something even when it has no edge.'}</p>
  ${figure({ type: 'ranges', rows, format: '.2~%', mark: { name: 'no loss', value: 0 } }, html`<b>Skill lost</b> on the validation dates, with its 95% interval`)}
  ${featureTerms(
    rows.map(({ name }) => name),
    meaningsIn(study),
  )}`;
}
