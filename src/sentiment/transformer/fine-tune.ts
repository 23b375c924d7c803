import { existsSync } from 'node:fs';
import { range } from '../../core/arrays.ts';
import type { Controls } from '../../core/controls.ts';
import { InputError, stopIfAsked } from '../../core/errors.ts';
import { readSafetensors, safetensorsBytes } from '../../nn/safetensors.ts';
import { bySequence } from '../../nn/transformer/batch.ts';
import { type Lesson, loadTuner, type Tuner } from '../../nn/transformer/tuner.ts';
import { Random } from '../../stats/random.ts';
import { writeWhole } from '../../workspace/atomic.ts';
import { classCounts, type Example, POLARITIES, type Polarity } from '../scorer.ts';
import type { Taught } from '../teaching.ts';
import { isHeadWeight } from './hdba.ts';
import { type Classifier, threadsOf } from './scoring.ts';

/** The share of the steps over which the rate rises. It then falls in a line to 0. */
const WARM_UP = 0.1;
/** Milliseconds between saves. */
const SAVE_INTERVAL = 120_000;

export interface Schedule {
  readonly rate: number;
  /** For the layers that start from nothing. */
  readonly headRate: number;
  /** About how many examples a step has. Those of one text stay together. */
  readonly batch: number;
  readonly epochs: number;
}

export interface Course extends Schedule {
  readonly examples: readonly Example[];
  readonly taught: readonly Taught[];
  readonly seed: number;
  /** Where its state is saved. The file's name must follow from all that decides the result. */
  readonly stateFile: string;
}

/** Trains all of a classifier's weights in place. Each step follows from its number, so a resumed run ends the same. */
export async function fineTune(
  classifier: Classifier,
  course: Course,
  task: string,
  controls: Controls,
): Promise<void> {
  const { examples, taught, rate, headRate, batch, epochs, seed, stateFile } = course;
  const labelled = lessonsOf(classifier, examples, batch);
  const lessons = labelled.concat(taught.map((each) => lessonOf(classifier, each, batch)));
  const texts = byText(lessons);
  const size = Math.ceil((batch * byText(labelled).length) / labelled.length);
  const perEpoch = Math.ceil(texts.length / size);
  const total = epochs * perEpoch;
  const tuner = await loadTuner(classifier, lessons, seed, threadsOf(controls));
  try {
    let order = range(0, 0);
    let savedAt = performance.now();
    for (let done = await restore(tuner, stateFile); done < total; done++) {
      controls.onProgress?.({ task, done, total });
      if (controls.signal?.aborted || performance.now() - savedAt > SAVE_INTERVAL) {
        await save(tuner, done, stateFile);
        savedAt = performance.now();
        stopIfAsked(controls.signal);
      }
      const first = (done % perEpoch) * size;
      if (first === 0 || order.length === 0)
        order = new Random(seed, 'epoch', Math.floor(done / perEpoch)).shuffle(range(0, texts.length));
      const share = Math.min((done + 1) / Math.ceil(WARM_UP * total), (total - done) / ((1 - WARM_UP) * total), 1);
      const chosen = [...order.subarray(first, first + size)].flatMap((i) => texts[i]);
      const loss = await tuner.step(done + 1, chosen, (name) => share * (isHeadWeight(name) ? headRate : rate));
      if (Number.isNaN(loss))
        throw new InputError(`Training diverged at step ${done + 1}. Lower the rate and the headRate.`);
    }
  } finally {
    await tuner.release();
  }
}

/** Every class weighs the same in all: its share of a labelled set says nothing about the posts to be scored. */
function lessonsOf(classifier: Classifier, examples: readonly Example[], batch: number): Lesson[] {
  const counts = classCounts(examples);
  const weights = POLARITIES.map((each) => examples.length / (classifier.meanings.length * counts[each]));
  return examples.map((example) => {
    const target = POLARITIES.map((each, i) => (each === example.polarity ? weights[i] : 0));
    return lessonOf(classifier, { ...example, target }, batch);
  });
}

function lessonOf({ meanings, questionOf }: Classifier, taught: Taught, batch: number): Lesson {
  const target = meanings.map((meaning) => taught.target[POLARITIES.indexOf(meaning as Polarity)] / batch);
  return { question: questionOf(taught), target };
}

function byText(lessons: readonly Lesson[]): Lesson[][] {
  return bySequence(lessons.map(({ question }) => question)).map((group) => group.map((i) => lessons[i]));
}

function arraysOf({ state }: Tuner): [string, Float32Array][] {
  return [...state].flatMap(([name, arrays]) =>
    arrays.map((values, i): [string, Float32Array] => [`${name}:${i}`, values]),
  );
}

function save(tuner: Tuner, done: number, file: string): Promise<void> {
  const tensors = new Map(arraysOf(tuner).map(([name, values]) => [name, { shape: [values.length], values }]));
  return writeWhole(file, safetensorsBytes({ tensors, metadata: { done: String(done) } }));
}

/** Gives the number of steps that are done. */
async function restore(tuner: Tuner, file: string): Promise<number> {
  if (!existsSync(file)) return 0;
  const { tensors, metadata } = await readSafetensors(file);
  for (const [name, values] of arraysOf(tuner)) {
    const saved = tensors.get(name)?.values;
    if (saved?.length !== values.length)
      throw new InputError(`${file} is not from this training. Delete it to start again.`);
    values.set(saved);
  }
  return Number(metadata.done);
}
