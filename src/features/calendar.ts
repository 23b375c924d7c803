import { DAY } from '../core/time.ts';
import type { FeatureSet, Indicator } from './feature.ts';

/** Where the next bar falls in the week and, for bars shorter than a day, in the day. */
export const calendar: FeatureSet = ({ bar }) => {
  const cycle = (name: string, length: number): [string, Indicator][] => {
    const angle = (time: number): number => (2 * Math.PI * ((time + bar) % length)) / length;
    if (bar >= length) return [];
    return [
      [`${name}Sine`, ({ time }) => Math.SQRT2 * Math.sin(angle(time))],
      [`${name}Cosine`, ({ time }) => Math.SQRT2 * Math.cos(angle(time))],
    ];
  };
  const weekend: Indicator = ({ time }) => Number(new Date(time + bar).getUTCDay() % 6 === 0);
  return [...cycle('week', 7 * DAY), ...cycle('day', DAY), ['weekend', weekend]];
};
