import { baseline } from './baseline.ts';
import { boosting } from './boosting.ts';
import { cnn } from './cnn.ts';
import { linear } from './linear.ts';
import type { Model } from './model.ts';

const TABLE = { baseline, linear, boosting, cnn };

export type ModelName = keyof typeof TABLE;
export const MODELS: Record<ModelName, Model> = TABLE;
