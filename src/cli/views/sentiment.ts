import type { EvalResult, EvaluatedSet } from '../../commands/sentiment-eval.ts';
import type { ScoredFiles } from '../../commands/sentiment-file.ts';
import type { SetSummary } from '../../commands/sentiment-options.ts';
import type { ScoredText } from '../../commands/sentiment-score.ts';
import type { TrainResult } from '../../commands/sentiment-train.ts';
import { count, fixed, percent, pValue, settings, signedPercent } from '../../core/format.ts';
import { POLARITIES } from '../../sentiment/scorer.ts';
import { paragraph, shellWord, table } from '../text.ts';

const signed = (score: number | null): string => `${(score ?? 0) >= 0.005 ? '+' : ''}${fixed(score)}`;

export function scoresText(texts: readonly ScoredText[]): string {
  const rows = texts.map(({ text, score, coins }) => [
    signed(score),
    Object.entries(coins)
      .map(([ticker, own]) => `${ticker} ${signed(own)}`)
      .join(', '),
    text.replace(/\s+/g, ' '),
  ]);
  return table([['Score', 'Coins', 'Text'], ...rows], 'rll');
}

const LISTED_COINS = 15;

export function filesText({ scorer, posts, mean, coins, written, findings }: ScoredFiles): string {
  const rows = [{ coin: 'All posts', posts, mean }, ...coins.slice(0, LISTED_COINS)];
  const ending =
    written.length > 0
      ? written.map((path) => paragraph(path, 'Wrote  '))
      : ['--out FILE writes every score, and --daily FILE the series.'];
  return [
    table([[`By ${scorer}`, 'Posts', 'Mean'], ...rows.map((row) => [row.coin, fixed(row.posts, 0), signed(row.mean)])]),
    coins.length > LISTED_COINS ? `and ${count(coins.length - LISTED_COINS, 'other coin')}\n` : '',
    ...findings.map(({ message }) => paragraph(message, 'Note   ')),
    ...ending,
  ].join('\n');
}

export function evalText({ sets, findings }: EvalResult): string {
  const notes = findings.map(({ message }) => paragraph(message, 'Note  '));
  return [...sets.flatMap((set) => [paragraph(setText(set)), ...tablesOf(set)]), ...notes].join('\n\n');
}

export function trainText(result: TrainResult, dir?: string): string {
  const { scorer, folder, sets, ranking, examples, params, trials, test } = result;
  const choosing = trials.length > 0 ? examples.validation : 0;
  const [train, validation, held] = [examples.train + examples.validation - choosing, choosing, examples.test].map(
    (n) => fixed(n, 0),
  );
  const alike = ranking.map(({ name, similarity, used }) => `${name} ${fixed(similarity)}${used ? '' : ' (left out)'}`);
  const lines = [
    ...sets.map((set) => paragraph(setText(set), 'Read      ')),
    ...(alike.length > 0 ? [paragraph(alike.join(', '), 'Likeness  ')] : []),
    paragraph(
      `${train} to train, ${choosing > 0 ? `${validation} to choose settings, ` : ''}${held} to test`,
      'Examples  ',
    ),
    ...(examples.seen > 0
      ? [
          paragraph(
            `${fixed(examples.seen, 0)} more were held out, but its encoder or teacher learnt from them. Use the same --seed and files as for that.`,
            'Note      ',
          ),
        ]
      : []),
    paragraph(`${settings(params)}${trials.length > 1 ? ` (the best of ${trials.length})` : ''}`, 'Settings  '),
    paragraph(folder, 'Model     '),
  ];
  const next = `Next: nopeek sentiment score --scorer ${shellWord(scorer)}${dir ? ` --dir ${shellWord(dir)}` : ''} --text "…"`;
  return [lines.join('\n'), ...(test ? tablesOf(test) : []), paragraph(next)].join('\n\n');
}

function setText({ name, classes, skipped, numbering }: SetSummary): string {
  const sizes = POLARITIES.filter((each) => classes[each] > 0).map((each) => `${fixed(classes[each], 0)} ${each}`);
  return [
    `${name}: ${sizes.join(', ')}.`,
    ...(numbering ? [`Labels were read ${numbering.includes('=') ? 'as ' : ''}${numbering}.`] : []),
    ...(skipped > 0 ? [`${count(skipped, 'row')} had no text, or a label to skip.`] : []),
  ].join(' ');
}

function tablesOf({ classes, baseRate, scorers, comparisons }: EvaluatedSet): string[] {
  const present = POLARITIES.filter((each) => classes[each] > 0);
  const figures = scorers.map(({ name, accuracy, macroF1, auc }) => [
    ...[name, percent(accuracy), percent(macroF1)],
    ...present.map((each) => fixed(auc[each], 3)),
  ]);
  const calls = scorers.flatMap(({ name, confusion }) =>
    present.map((each, i) => [
      i === 0 ? name : '',
      each,
      ...confusion[POLARITIES.indexOf(each)].map((n) => fixed(n, 0)),
    ]),
  );
  const tests = comparisons.map(({ scorers: pair, difference, pairedT, wilcoxon }) => [
    ...[pair.join(' less '), signedPercent(difference)],
    ...[pairedT, wilcoxon].map((test) => pValue(test.pValue)),
  ]);
  return [
    table([
      ['Scorer', 'Accuracy', 'Macro-F1', ...present.map((each) => `AUC ${each}`)],
      ...figures,
      ['largest class', percent(baseRate), '', ...present.map(() => '')],
    ]),
    table([['Scorer', 'Label', ...POLARITIES.map((each) => `Called ${each}`)], ...calls], 'll'),
    ...(tests.length > 0 ? [table([['Accuracy of', 'Difference', 'p, paired t', 'p, Wilcoxon'], ...tests])] : []),
  ];
}
