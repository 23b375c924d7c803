import type { Presence } from './board.ts';

/** A worker whose beat has stood still for so many looks is gone. */
const MISSED_LOOKS = 10;

/** The workers of one search, as its coordinator sees them. */
export class Crew {
  #seen = new Map<string, Presence & { missed: number }>();

  /** Takes each worker's presence, as JSON by its id. */
  look(presences: Readonly<Record<string, string>>): void {
    const now = Object.entries(presences).map(([id, text]) => {
      const [presence, before] = [JSON.parse(text) as Presence, this.#seen.get(id)];
      return [id, { ...presence, missed: before?.beat === presence.beat ? before.missed + 1 : 0 }] as const;
    });
    this.#seen = new Map(now);
  }

  get alive(): Presence[] {
    return [...this.#seen.values()].filter(({ missed }) => missed < MISSED_LOOKS);
  }

  get threads(): number {
    return this.alive.reduce((total, { threads, refusal }) => total + (refusal ? 0 : threads), 0);
  }

  get refusals(): string[] {
    return this.alive.flatMap(({ name, refusal }) => (refusal ? `The worker ${name} was turned away: ${refusal}` : []));
  }
}
