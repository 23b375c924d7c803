// Someone's finished sentiment classifier, as a scorer. It gets each text as it is, as it would in `transformers`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Controls } from '../../core/controls.ts';
import { InputError } from '../../core/errors.ts';
import { some } from '../../core/format.ts';
import { idOf } from '../../core/hash.ts';
import type { Precision } from '../../nn/transformer/builder.ts';
import { classifierHead } from '../../nn/transformer/encoder.ts';
import { FAMILIES } from '../../nn/transformer/families.ts';
import { type Meaning, meaningOfWord } from '../labelled/labels.ts';
import type { Scorer } from '../scorer.ts';
import { type Checkpoint, openCheckpoint } from './checkpoint.ts';
import { isHubName } from './hub.ts';
import { type Classifier, scoring } from './scoring.ts';

export interface ClassifierOptions extends Controls {
  /** Of a transformer's arithmetic: `int8` (the default) or `float32`. */
  readonly precision?: Precision;
  /** What the outputs mean, where the config only numbers them. In order, as in `negative,neutral,positive`. */
  readonly outputs?: string;
}

export const isCheckpoint = (name: string): boolean =>
  existsSync(name) ? existsSync(join(name, 'config.json')) : isHubName(name);

export async function openClassifier(name: string, options: ClassifierOptions = {}): Promise<Scorer> {
  const { precision = 'int8', outputs } = options;
  const checkpoint = await openCheckpoint(name, options);
  const classifier = classifierOf(checkpoint, outputs);
  const { score } = scoring(classifier, precision);
  return { name, id: idOf([checkpoint.id, classifier.meanings, precision]), readsAspect: false, score };
}

export function classifierOf(
  { name, architecture, labels, tensors, weights, tokenise }: Checkpoint,
  outputs?: string,
): Classifier {
  if (!tensors.has(`${FAMILIES[architecture.family].classifier.output}.weight`)) {
    throw new InputError(
      `${name} is an encoder without a classifier. Fine-tune it: nopeek sentiment train --model hdba --encoder ${name}`,
    );
  }
  return {
    architecture,
    weights,
    head: classifierHead(architecture, labels.length),
    meanings: meaningsOfOutputs(name, labels, outputs),
    questionOf: ({ text }) => tokenise({ text }, Infinity),
  };
}

/** Numbered outputs are not guessed at: a wrong guess would turn every score around. */
function meaningsOfOutputs(name: string, labels: readonly string[], given?: string): Meaning[] {
  if (labels.length < 2)
    throw new InputError(`${name} has one output, so it is no classifier. Choose another checkpoint.`);
  const words = given?.split(',') ?? labels;
  const meanings = words.flatMap((word) => meaningOfWord(word) ?? []);
  const complete = words.length === labels.length && meanings.length === labels.length;
  if (complete && meanings.includes('negative') && meanings.includes('positive')) return meanings;
  throw new InputError(
    `${name} has ${labels.length} outputs: ${some(labels)}. Say in order what each means, as in --outputs ` +
      'negative,neutral,positive; "skip" leaves one out. Both negative and positive are needed.',
  );
}
