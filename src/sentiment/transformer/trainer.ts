import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { minBy } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { idOf } from '../../core/hash.ts';
import { oneOf, real, type Space, whole } from '../../core/space.ts';
import type { Stored } from '../../nn/safetensors.ts';
import type { Precision } from '../../nn/transformer/builder.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { classificationOf } from '../metrics.ts';
import { readModelFile } from '../model-folder.ts';
import { POLARITIES } from '../scorer.ts';
import type { Trainer, Training, TrainingJob, Trial } from '../trainer.ts';
import { openCheckpoint, saveCheckpoint } from './checkpoint.ts';
import { fineTune, type Schedule } from './fine-tune.ts';
import { type Design, HEADS, hdba, startingWeights } from './hdba.ts';
import { scoring } from './scoring.ts';

export const DEFAULT_ENCODER = 'distilbert/distilbert-base-uncased';

type Settings = Pick<Design, 'head' | 'units' | 'dropout' | 'tokens'> &
  Pick<Schedule, keyof Schedule> & { aspect: string };

const space: Space<Settings> = {
  head: oneOf(['attention'], HEADS),
  aspect: oneOf(['yes'], ['yes', 'no']),
  units: whole([128], 1, 1024),
  dropout: real([0.2], 0, 0.9),
  tokens: whole([128], 8, 512),
  batch: whole([32], 1, 128),
  epochs: whole([3], 1, 100),
  headRate: real([0.001], 0, 0.1),
  rate: real([0.00005], 0, 0.01),
};

export const hdbaTrainer: Trainer = { space, train, load };

/** Keeps the trial with the best macro-F1 on the validation examples. Finished trials are not repeated. */
async function train(job: TrainingJob, controls: Controls): Promise<Training> {
  const { train: examples, validation, grid, seed, folder } = job;
  const encoder = await openCheckpoint(job.encoder ?? DEFAULT_ENCODER, controls);
  const journal = `trials-${encoder.id}.json`;
  const trials: Trial[] = existsSync(join(folder, journal)) ? await readModelFile(folder, journal, JSON.parse) : [];
  for (const params of grid.slice(trials.length)) {
    const { head, aspect, units, dropout, tokens, ...schedule } = params as Settings;
    const readsAspect = aspect === 'yes' && examples.some((example) => example.aspect);
    const classes = POLARITIES.filter((polarity) => examples.some((example) => example.polarity === polarity));
    const design = { head, units, dropout, tokens, readsAspect, classes };
    const tensors = new Map<string, Stored>();
    const classifier = hdba(encoder, startingWeights(encoder, seed, tensors), design);
    const stateFile = join(folder, `state-${idOf([encoder.id, params])}.safetensors`);
    const task = grid.length > 1 ? `Fine-tuning, trial ${trials.length + 1} of ${grid.length}` : 'Fine-tuning';
    await fineTune(classifier, { ...schedule, examples, seed, stateFile }, task, controls);

    const { score, release } = scoring(classifier, 'int8');
    const loss = 1 - classificationOf(validation, await score(validation, controls).finally(release)).macroF1;
    if (trials.every((trial) => loss < trial.loss)) {
      await saveCheckpoint(folder, {
        config: { ...encoder.config, hdba: design },
        tokenizer: encoder.tokenizer,
        tensors,
      });
    }
    trials.push({ params, loss });
    await writeWhole(join(folder, journal), JSON.stringify(trials));
    await rm(stateFile, { force: true });
  }
  return { winner: minBy(trials, ({ loss }) => loss).params, trials };
}

async function load(folder: string, precision: Precision = 'int8'): ReturnType<Trainer['load']> {
  const checkpoint = await openCheckpoint(folder);
  const design = checkpoint.config.hdba as Design;
  return {
    readsAspect: design.readsAspect,
    score: scoring(hdba(checkpoint, checkpoint.weights, design), precision).score,
  };
}
