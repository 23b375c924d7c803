import { baseline } from './baseline.ts';
import { bigru } from './bigru.ts';
import { boosting } from './boosting.ts';
import { cnn } from './cnn.ts';
import { forest } from './forest.ts';
import { linear } from './linear.ts';
import { lstm } from './lstm.ts';
import type { Model } from './model.ts';

const TABLE = { baseline, linear, boosting, forest, cnn, lstm, bigru };

export type ModelName = keyof typeof TABLE;
export const MODELS: Record<ModelName, Model> = TABLE;
