/** Holm's (1979) correction: the chance that any true null in the family gets a value under α is at most α. */
export function holm(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()].sort((a, b) => pValues[a] - pValues[b]);
  const corrected = [...pValues];
  let highest = 0;
  order.forEach((test, rank) => {
    highest = Math.max(highest, Math.min(1, (order.length - rank) * pValues[test]));
    corrected[test] = highest;
  });
  return corrected;
}
