import { count, fixed } from '../core/format.ts';
import { classificationOf, rocCurveOf } from '../sentiment/metrics.ts';
import { type Example, POLARITIES, type Sentiment } from '../sentiment/scorer.ts';
import { mean } from '../stats/moments.ts';
import { type Comparison, columnsOf, type PublishedScorer } from './recipe.ts';

/** A study's scorer and then VADER, on examples that neither has seen. */
export function scorerFigures(
  { title, claimedAuc }: PublishedScorer,
  examples: readonly Example[],
  scored: readonly (readonly Sentiment[])[],
): Required<Pick<Comparison, 'tables' | 'charts'>> {
  const names = [title[0].toUpperCase() + title.slice(1), 'VADER'];
  const judged = scored.map((sentiments) => classificationOf(examples, sentiments));
  const classes = POLARITIES.filter((polarity) => judged[0].auc[polarity] !== null);
  // Of two classes, one's curve is the other's mirrored.
  const drawn = classes.length > 2 ? classes : classes.slice(-1);
  const table = {
    title: 'The scorer',
    note: `On ${count(examples.length, 'example')} kept from training. AUC is the area under the ROC curve, averaged over the classes: 0.5 is chance.${classes.length > 2 ? '' : ' A score of exactly 0 takes no side, and counts as wrong.'}`,
    columns: columnsOf({
      Accuracy: 'share',
      'Macro-F1': 'share',
      AUC: 'ratio',
      ...(claimedAuc && { 'Their AUC': 'ratio' }),
    }),
    rows: judged.map(({ accuracy, macroF1, auc }, i) => ({
      name: names[i],
      values: [
        accuracy,
        macroF1,
        mean(classes.map((polarity) => auc[polarity] as number)),
        ...(claimedAuc ? [claimedAuc[i]] : []),
      ],
    })),
  };
  const curves = scored.flatMap((sentiments, i) =>
    drawn.map((polarity) => ({
      name: `${names[i]}, ${polarity} (${fixed(judged[i].auc[polarity])})`,
      points: rocCurveOf(examples, sentiments, polarity),
    })),
  );
  const chart = {
    title: 'ROC curves',
    note: 'As the bar for calling a class is lowered, more of it is found, with more false alarms. The dashed line is chance, and each area is in brackets.',
    x: { name: 'False alarms', unit: 'share' },
    y: { name: 'Found', unit: 'share' },
    curves,
    chance: [
      [0, 0],
      [1, 1],
    ],
  } as const;
  return { tables: [table], charts: [chart] };
}
