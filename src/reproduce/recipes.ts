import { directionCnn } from './direction-cnn.ts';
import { naiveBayes } from './naive-bayes.ts';
import type { Recipe } from './recipe.ts';

export const RECIPES = { 'direction-cnn': directionCnn, 'naive-bayes': naiveBayes } satisfies Record<string, Recipe>;
export type RecipeName = keyof typeof RECIPES;
