import { allStandardised, type FeatureSet, type Indicator } from './feature.ts';
import { change } from './running.ts';

export function logReturn(bars: number): Indicator {
  const move = change(bars);
  return ({ close }) => move(Math.log(close));
}

export const returns: FeatureSet = () =>
  allStandardised(Object.fromEntries([1, 3, 7, 14, 30].map((bars) => [`logReturn${bars}`, logReturn(bars)])));
