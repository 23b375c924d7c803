import { directionCnn } from './direction-cnn.ts';
import { influencerTrend } from './influencer-trend.ts';
import { naiveBayes } from './naive-bayes.ts';
import { onchainLstm } from './onchain-lstm.ts';
import type { Recipe } from './recipe.ts';

export const RECIPES = {
  'onchain-lstm': onchainLstm,
  'influencer-trend': influencerTrend,
  'direction-cnn': directionCnn,
  'naive-bayes': naiveBayes,
} satisfies Record<string, Recipe>;
export type RecipeName = keyof typeof RECIPES;
