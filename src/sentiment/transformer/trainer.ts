import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { minBy } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { InputError } from '../../core/errors.ts';
import { fixed } from '../../core/format.ts';
import { idOf } from '../../core/hash.ts';
import { oneOf, real, type Space, whole } from '../../core/space.ts';
import type { Params } from '../../core/types.ts';
import type { Stored } from '../../nn/safetensors.ts';
import type { Precision } from '../../nn/transformer/builder.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { classificationOf } from '../metrics.ts';
import { readModelFile } from '../model-folder.ts';
import { classesOf, type Example } from '../scorer.ts';
import { textKey } from '../text/keys.ts';
import type { Trainer, Training, TrainingJob, Trial } from '../trainer.ts';
import { type Checkpoint, openCheckpoint, saveCheckpoint } from './checkpoint.ts';
import { fineTune, type Schedule } from './fine-tune.ts';
import { Design, HEADS, hdba, startingWeights } from './hdba.ts';
import { type Classifier, scoring } from './scoring.ts';

export const DEFAULT_ENCODER = 'distilbert/distilbert-base-uncased';

/** Starts the name of each file that only a resumed run needs. */
const UNFINISHED = 'unfinished';

type Settings = Pick<Design & Schedule, 'head' | 'units' | 'dropout' | 'tokens' | keyof Schedule> & { aspect: string };

const space: Space<Settings> = {
  head: oneOf(['attention'], HEADS),
  aspect: oneOf(['yes'], ['yes', 'paired', 'no']),
  units: whole([128], 1, 1024),
  dropout: real([0.2], 0, 0.9),
  tokens: whole([128], 8, 512),
  batch: whole([32], 1, 128),
  epochs: whole([0], 0, 100),
  headRate: real([0.001], 0, 0.1),
  rate: real([0], 0, 0.01),
};

/** What `epochs` and `rate` are when they are left at 0. The rates are for six layers: a deeper encoder needs less. */
const USUAL = { few: { epochs: 4, rate: 1e-4 }, many: { epochs: 2, rate: 7e-5 } };
const FEW_EXAMPLES = 5000;
/** A step keeps every token's states for its way back, which takes gigabytes at this many. */
const MOST_TOKENS = 16_384;

export const hdbaTrainer: Trainer = { space, pretrained: true, train, load };

interface Run extends TrainingJob {
  readonly start: Checkpoint;
  readonly controls: Controls;
}

/** With the settings chosen, or with no choice to make, the validation examples teach too. */
async function train(job: TrainingJob, controls: Controls): Promise<Training> {
  const { folder } = job;
  if (job.grid.some(({ batch, tokens }) => Number(batch) * Number(tokens) > MOST_TOKENS)) {
    throw new InputError(`batch times tokens is over ${fixed(MOST_TOKENS, 0)}, the limit. Lower one of them.`);
  }
  const start = await openCheckpoint(job.encoder ?? DEFAULT_ENCODER, controls);
  const all = job.train.concat(job.validation);
  const usual = all.length < FEW_EXAMPLES ? USUAL.few : USUAL.many;
  const rate = Number((usual.rate * Math.min(1, 6 / start.architecture.layers)).toPrecision(2));
  const grid = job.grid.map((params) => ({
    ...params,
    epochs: params.epochs || usual.epochs,
    rate: params.rate || rate,
  }));
  const run = { ...job, grid, start, controls };
  const trials = grid.length > 1 ? await search(run) : [];
  const winner = grid.length > 1 ? minBy(trials, ({ loss }) => loss).params : grid[0];
  const { design, tensors } = await learn(run, winner, all, 'Fine-tuning');
  await saveCheckpoint(folder, { ...start, config: { ...start.config, hdba: design }, tensors });
  for (const name of await readdir(folder)) if (name.startsWith(UNFINISHED)) await rm(join(folder, name));
  return { winner, trials };
}

/** A trial's loss is 1 less its macro-F1. Finished trials are not repeated. */
async function search(run: Run): Promise<Trial[]> {
  const { grid, validation, folder, start, controls } = run;
  const journal = `${UNFINISHED}-${start.id}.json`;
  const trials: Trial[] = existsSync(join(folder, journal)) ? await readModelFile(folder, journal, JSON.parse) : [];
  const held = new Set(validation.map(({ text }) => textKey(text)));
  const taught = run.taught?.filter(({ text }) => !held.has(textKey(text)));
  for (const params of grid.slice(trials.length)) {
    const { classifier, stateFile } = await learn(
      { ...run, taught },
      params,
      run.train,
      `Trial ${trials.length + 1} of ${grid.length}`,
    );
    const { score, release } = scoring(classifier, 'int8');
    const sentiments = await score(validation, controls).finally(release);
    trials.push({ params, loss: 1 - classificationOf(validation, sentiments).macroF1 });
    await writeWhole(join(folder, journal), JSON.stringify(trials));
    await rm(stateFile, { force: true });
  }
  return trials;
}

interface Learnt {
  readonly design: Design;
  readonly tensors: ReadonlyMap<string, Stored>;
  readonly classifier: Classifier;
  readonly stateFile: string;
}

async function learn(
  { start, seed, folder, taught = [], controls }: Run,
  params: Params,
  examples: readonly Example[],
  task: string,
): Promise<Learnt> {
  const { head, aspect, units, dropout, tokens, ...schedule } = params as Settings;
  const readsAspect = aspect !== 'no' && examples.some((example) => example.aspect);
  const classes = classesOf(examples);
  // The first token knows of the aspect only from a pair.
  const design = { head, units, dropout, tokens, readsAspect, paired: aspect === 'paired' || head === 'none', classes };
  const tensors = new Map<string, Stored>();
  const classifier = hdba(start, startingWeights(start, seed, tensors), design);
  const stateFile = join(folder, `${UNFINISHED}-${idOf([start.id, params, examples.length])}.safetensors`);
  await fineTune(classifier, { ...schedule, examples, taught, seed, stateFile }, task, controls);
  return { design, tensors, classifier, stateFile };
}

async function load(folder: string, precision: Precision = 'int8'): ReturnType<Trainer['load']> {
  const checkpoint = await openCheckpoint(folder);
  const { data: design } = Design.safeParse(checkpoint.config.hdba);
  if (!design) throw new InputError(`${join(folder, 'config.json')} has no valid "hdba" entry. Train the model again.`);
  const { score } = scoring(hdba(checkpoint, checkpoint.weights, design), precision);
  return { id: idOf([checkpoint.id, precision]), readsAspect: design.readsAspect, score };
}
