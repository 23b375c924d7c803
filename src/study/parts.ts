import { InputError } from '../core/errors.ts';
import type { FeatureSet } from '../features/feature.ts';
import { labelsOf } from '../features/labels.ts';
import { FEATURE_SETS, featureRows } from '../features/matrix.ts';
import type { Model } from '../models/model.ts';
import { MODELS } from '../models/models.ts';
import { WORD_MODELS } from '../sentiment/words/models.ts';
import { trainingRows } from './folds.ts';
import { isModule, loadFeatures, loadModel, moduleHash, partName } from './modules.ts';
import { PREPARATIONS } from './trial.ts';

export const ALL_MODELS = { ...MODELS, ...WORD_MODELS };

/** The steps of the pipeline, which a caller may wrap or swap from the outside. */
export const HONEST_PARTS = {
  featureRows,
  labelsOf,
  trainingRows,
  featureSets: FEATURE_SETS as Record<string, FeatureSet>,
  preparations: PREPARATIONS,
  models: ALL_MODELS as Record<string, Model>,
};
export type Parts = typeof HONEST_PARTS;

/** Names of built-in parts, and paths of modules. */
export interface PartList {
  readonly features: readonly string[];
  readonly models: readonly string[];
}

/** The built-in parts, and those of the study's modules. */
export async function loadParts({ features, models }: PartList): Promise<Parts> {
  const parts = { ...HONEST_PARTS, featureSets: { ...HONEST_PARTS.featureSets }, models: { ...HONEST_PARTS.models } };
  for (const file of features.filter(isModule)) parts.featureSets[partName(file)] = await loadFeatures(file);
  for (const file of models.filter(isModule)) parts.models[partName(file)] = await loadModel(file);
  return parts;
}

/** Each module's hash, by its name. */
export async function moduleHashes({ features, models }: PartList): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const file of [...features, ...models].filter(isModule)) {
    if (partName(file) in hashes) throw new InputError(`Two modules are named ${partName(file)}. Rename one.`);
    hashes[partName(file)] = await moduleHash(file);
  }
  return hashes;
}
