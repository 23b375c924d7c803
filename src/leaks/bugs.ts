// The deliberate bugs. Each swaps one honest part from the outside.

import { pick, presentIn, range } from '../core/arrays.ts';
import type { Bars } from '../core/types.ts';
import type { Panel } from '../data/panel.ts';
import type { FeatureSet, Indicator } from '../features/feature.ts';
import { rawIndicators } from '../features/indicators.ts';
import { columnOf, type Outcomes, type Rows, rowsAt } from '../features/rows.ts';
import { change } from '../features/running.ts';
import { scaleOf } from '../models/scaling.ts';
import { mean } from '../stats/moments.ts';
import { Random } from '../stats/random.ts';
import type { Fold } from '../study/folds.ts';
import { type Inputs, panelOf } from '../study/inputs.ts';
import type { Parts } from '../study/parts.ts';
import type { Settings } from '../study/settings.ts';
import type { Trial } from '../study/trial.ts';

const BUCKETS = 5;
const SMOOTHING = 5;

/** One run of the pipeline. With `rows`, only those of its predictions count. */
export interface Pass {
  readonly parts: Parts;
  readonly folds: readonly Fold[];
  readonly rows?: (row: number) => boolean;
}

interface Patient {
  readonly panel: Panel;
  readonly trial: Trial;
  readonly seed: number;
}

export interface Bug {
  readonly title: string;
  /** What it does, in one sentence. */
  readonly meaning: string;
  /** How it changes the honest pass. Some bugs lie in the data, or in what is done with the passes. */
  passes?(honest: Pass, patient: Patient): Pass[];
}

const swapped = (pass: Pass, parts: Partial<Parts>): Pass[] => [{ ...pass, parts: { ...pass.parts, ...parts } }];

export const BUGS = {
  honest: { title: 'No bug', meaning: 'Walks forward, and fits everything on earlier rows.' },

  scaler: {
    title: 'Scaler fitted on everything',
    meaning: 'Indicators and columns are scaled by the mean and deviation of all dates, not of the last 90.',
    passes: (honest) =>
      swapped(honest, {
        featureSets: {
          ...honest.parts.featureSets,
          indicators: () => Object.entries(rawIndicators()),
          columns: rawColumns,
          zscores: (shape) => rawColumns(shape).filter((_, i) => i % 2 === 0),
        },
        featureRows: (panel, sets) =>
          eachColumn(honest.parts.featureRows(panel, sets), (column) => {
            const { centre, spread } = scaleOf(column);
            return column.map((value) => (value - centre) / spread);
          }),
      }),
  },

  shuffled: {
    title: 'Shuffled split',
    meaning: `Rows are dealt at random into ${BUCKETS} folds, so a test row's neighbours, whose outcomes overlap its own, are trained on.`,
    passes({ parts, folds }, { panel, seed }) {
      const bucketOf = new Random(seed, 'buckets')
        .shuffle(range(0, panel.times.length))
        .map((place) => place % BUCKETS);
      return Array.from({ length: BUCKETS }, (_, bucket) => ({
        parts: {
          ...parts,
          trainingRows: (_bars, labels) => presentIn(labels.values).filter((row) => bucketOf[row] !== bucket),
        },
        folds: [{ start: folds[0].start, end: panel.times.length }],
        rows: (row) => bucketOf[row] === bucket,
      }));
    },
  },

  label: {
    title: 'Label inside the window',
    meaning: 'The label is not shifted, so it names the move that has just ended, which the features hold.',
    passes: (honest) =>
      swapped(honest, {
        labelsOf(bars, target) {
          const labels = honest.parts.labelsOf(bars, target);
          const late = (values: Float64Array): Float64Array =>
            values.map((_, row) => values[row - target.horizon] ?? NaN);
          return { ...labels, values: late(labels.values), knownAt: late(labels.knownAt) };
        },
      }),
  },

  smoothing: {
    title: 'Centred smoothing',
    meaning: `Each feature is a mean of ${SMOOTHING} bars, of which ${SMOOTHING >> 1} are still to come.`,
    passes: (honest) =>
      swapped(honest, {
        featureRows: (panel, sets) =>
          eachColumn(honest.parts.featureRows(panel, sets), (column) =>
            column.map((_, row) =>
              mean(column.subarray(Math.max(0, row - (SMOOTHING >> 1)), row + (SMOOTHING >> 1) + 1)),
            ),
          ),
      }),
  },

  selection: {
    title: 'Features chosen on all data',
    meaning: 'Features are ranked once, with the outcomes of the test dates in view.',
    passes(honest, { panel, trial }) {
      const { featureRows, featureSets, labelsOf, preparations } = honest.parts;
      const labels = labelsOf(panel, trial.target);
      const rows = rowsAt(
        featureRows(
          panel,
          trial.features.map((name) => featureSets[name]),
        ),
        presentIn(labels.values),
      );
      const outcomes: Outcomes = { ...labels, values: pick(labels.values, rows.at) };
      const select: typeof preparations.select = {
        ...preparations.select,
        fit: (_rows, _outcomes, params, checkpoint) => preparations.select.fit(rows, outcomes, params, checkpoint),
      };
      return swapped(honest, { preparations: { ...preparations, select } });
    },
  },

  picking: {
    title: 'Best of 20 on the test set',
    meaning: 'Twenty settings are tried, and the one that is most accurate on the test dates is reported.',
  },

  publication: {
    title: 'Values used before publication',
    meaning: 'Each value of another series is used from the start of the period that it describes, as last revised.',
  },
} satisfies Record<string, Bug>;

export type BugName = keyof typeof BUGS;

const rawColumns: FeatureSet = ({ columns }) =>
  columns.flatMap((name, i): [string, Indicator][] => {
    const move = change(1);
    return [
      [name, (now) => now.columns[i]],
      [`${name}.change`, (now) => move(now.columns[i])],
    ];
  });

function eachColumn(rows: Rows, change: (column: Float64Array) => Float64Array): Rows {
  const width = rows.names.length;
  const values = new Float32Array(rows.values.length);
  for (let feature = 0; feature < width; feature++) {
    const column = change(columnOf(rows, feature));
    for (let row = 0; row < column.length; row++) values[row * width + feature] = column[row];
  }
  return { ...rows, values };
}

/** The other series from the start of each period. One that starts after the last decision is still unseen. */
export function unpublishedPanel(settings: Settings, inputs: Inputs, bars: Bars): Panel {
  const early = inputs.with.map(
    (dataset) => dataset && { ...dataset, fetched: undefined, knownAt: dataset.times.map((time) => time + 1) },
  );
  return panelOf(settings, { ...inputs, with: early }, bars);
}
