/** From a time up to another. */
export type Span = readonly [from: number, to: number];

/** The fewest spans that cover the same times, oldest first. */
export function merged(spans: readonly Span[]): Span[] {
  const all: Span[] = [];
  for (const [from, to] of spans.filter((span) => span[0] < span[1]).sort((a, b) => a[0] - b[0])) {
    const last = all.at(-1);
    if (last && from <= last[1]) all[all.length - 1] = [last[0], Math.max(last[1], to)];
    else all.push([from, to]);
  }
  return all;
}

/** The parts of `wanted` that the merged spans leave open, oldest first. */
export function gapsIn([from, to]: Span, covered: readonly Span[]): Span[] {
  const starts = [from, ...covered.map((span) => span[1])];
  return merged(starts.map((start, i) => [Math.max(from, start), Math.min(to, covered[i]?.[0] ?? to)]));
}

/** A span cut at each multiple of `length`. */
export function cutEvery(length: number, [from, to]: Span): Span[] {
  const first = Math.floor(from / length);
  return Array.from({ length: Math.ceil(to / length) - first }, (_, i) => [
    Math.max(from, (first + i) * length),
    Math.min(to, (first + i + 1) * length),
  ]);
}
