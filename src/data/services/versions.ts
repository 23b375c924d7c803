// A feed's history only grows: a changed value is a new version, known from when it was first seen.
import type { Observations } from '../dataset.ts';
import type { Reading } from './service.ts';

/** Recomputing a derived value can move its last digits, which is no revision. */
const TOLERANCE = 1e-12;
const SECOND = 1000;

interface Version {
  readonly knownAt: number;
  readonly values: Record<string, number>;
}

export class Versions {
  /** For each period, its versions in the order that they became known. Each holds only what it adds or changes. */
  readonly #periods = new Map<number, Version[]>();
  readonly #columns: Set<string>;
  /** Whether anything was added. */
  changed = false;

  constructor(stored?: Observations) {
    const columns = [...(stored?.columns ?? [])];
    this.#columns = new Set(columns.map(([name]) => name));
    stored?.times.forEach((time, row) => {
      const { values } = this.#version(time, stored.knownAt?.[row] as number);
      for (const [name, column] of columns) if (!Number.isNaN(column[row])) values[name] = column[row];
    });
  }

  /** Adds what is new in a reading. A first value is known at `first(column)`, and a changed one at `revised`. */
  add({ time, values }: Reading, first: (column: string) => number, revised: number): void {
    for (const [name, value] of Object.entries(values)) {
      const last = this.#latest(time, name);
      if (Number.isNaN(value) || (last && Math.abs(value - last.values[name]) <= TOLERANCE * Math.abs(value))) continue;
      this.#version(time, last ? Math.max(revised, last.knownAt + SECOND) : first(name)).values[name] = value;
      this.#columns.add(name);
      this.changed = true;
    }
  }

  /** The newest value of each column at each of these times. */
  latest(times: Float64Array): Map<string, Float64Array> {
    return new Map(
      Array.from(this.#columns, (name) => [name, times.map((time) => this.#latest(time, name)?.values[name] ?? NaN)]),
    );
  }

  /** When all of a period's first values were known. */
  firstKnown(time: number): number {
    const versions = this.#periods.get(time) ?? [];
    const isFirst = (name: string, index: number): boolean =>
      versions.findIndex(({ values }) => name in values) === index;
    const adding = versions.findLast(({ values }, index) => Object.keys(values).some((name) => isFirst(name, index)));
    return adding?.knownAt ?? -Infinity;
  }

  get times(): Float64Array {
    return Float64Array.from(this.#periods.keys()).sort();
  }

  table(): Observations {
    const rows = Array.from(this.times).flatMap((time) =>
      (this.#periods.get(time) ?? []).map((version) => ({ time, ...version })),
    );
    const column = (cell: (row: (typeof rows)[number]) => number): Float64Array => Float64Array.from(rows, cell);
    return {
      times: column(({ time }) => time),
      knownAt: column(({ knownAt }) => knownAt),
      columns: new Map(Array.from(this.#columns, (name) => [name, column(({ values }) => values[name] ?? NaN)])),
    };
  }

  #latest(time: number, name: string): Version | undefined {
    return this.#periods.get(time)?.findLast(({ values }) => name in values);
  }

  #version(time: number, knownAt: number): Version {
    const versions = this.#periods.get(time) ?? [];
    const version = versions.find((each) => each.knownAt === knownAt) ?? { knownAt, values: Object.create(null) };
    if (!versions.includes(version))
      this.#periods.set(
        time,
        [...versions, version].sort((a, b) => a.knownAt - b.knownAt),
      );
    return version;
  }
}
