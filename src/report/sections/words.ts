import { minBy } from '../../core/arrays.ts';
import { signedPercent } from '../../core/format.ts';
import { readsWords } from '../../sentiment/words/models.ts';
import type { Assessment } from '../../study/assessment.ts';
import { type Html, html } from '../html.ts';

/** The words that the best model of words went by. A sign before a word gives its side, where the model has sides. */
export function wordsSection({ record, result }: Assessment): Html | false {
  const readers = record.scored.filter(({ model, features }) => readsWords(model) && features.length > 0);
  if (readers.length === 0) return false;
  const { id, model, features, skill } =
    readers.find((trial) => trial.id === result.winner.id) ?? minBy(readers, (trial) => -trial.skill);
  const line = (title: string, words: readonly string[]): Html | false =>
    words.length > 0 && html`<dt>${title}</dt><dd>${words.map((word) => html`<code>${word}</code> `)}</dd>`;
  const side = (sign: string): string[] => features.filter((word) => word[0] === sign).map((word) => word.slice(1));
  const lines =
    model === 'word-boosting'
      ? [line('Split on', features)]
      : [line('Up next', side('+')), line('Down next', side('-'))];
  return html`
<section>
  <h2>The most telling words</h2>
  <p>From the last fit on validation of ${id === result.winner.id ? 'the winner' : 'the best model of words'}, ${model}, whose
  skill was ${signedPercent(skill, 2)}. ${result.verdict !== 'edge' && 'Noise has telling words too: without an edge, these describe the past and nothing more.'}</p>
  <dl class="facts">${lines}</dl>
</section>`;
}
