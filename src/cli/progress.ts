import type { Progress } from '../core/controls.ts';
import { printable } from './text.ts';

const WIDTH = 24;
/** Milliseconds between lines, where there is no terminal to redraw. */
const LOG_INTERVAL = 10_000;
const REDRAW_INTERVAL = 100;
/** Work that reports nothing is shown after so many milliseconds, and a terminal then counts its seconds. */
const TICK = 1000;
const ERASE_LINE = '\r\x1b[2K';

function formatSeconds(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** One redrawn line on a terminal; now and then a plain line anywhere else. */
export class ProgressBar {
  readonly #stream: NodeJS.WriteStream;
  readonly #ticker: NodeJS.Timeout;
  #latest: Progress = { task: 'Working', done: 0, total: 1 };
  #start = { task: 'Working', done: 0, time: performance.now() };
  #shownAt = -Infinity;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.#ticker = setInterval(() => {
      const silent = this.#shownAt === -Infinity && performance.now() - this.#start.time > 1.5 * TICK;
      if (silent || (stream.isTTY && this.#shownAt > -Infinity)) this.update(this.#latest);
    }, TICK).unref();
  }

  update(progress: Progress): void {
    this.#latest = progress;
    const { task, done, total, deadline = Infinity } = progress;
    const now = performance.now();
    const { isTTY, columns } = this.#stream;
    if (task !== this.#start.task) this.#start = { task, done, time: now };
    else if (now - this.#shownAt < (isTTY ? REDRAW_INTERVAL : LOG_INTERVAL)) return;
    this.#shownAt = now;

    // The first few say little about the pace.
    const finished = done - this.#start.done;
    const byPace = finished >= 4 ? ((now - this.#start.time) * (total - done)) / finished : Infinity;
    const left = Math.max(0, Math.min(byPace, deadline - Date.now()));
    const figures = `${left < byPace ? done : `${done}/${total}`}${left < Infinity && done < total ? `, about ${formatSeconds(left / 1000)} left` : ''}`;
    const filled = Math.floor(
      WIDTH * Math.max(done / total, Math.min(1, (now - this.#start.time) / (now - this.#start.time + left + 1))),
    );
    const bar = isTTY ? `${'█'.repeat(filled)}${'░'.repeat(WIDTH - filled)} ` : '';
    const spent = isTTY && now - this.#start.time > TICK ? `, ${formatSeconds((now - this.#start.time) / 1000)}` : '';
    const line = printable(total > 1 ? `${task} ${bar}${figures}` : task + spent);
    this.#stream.write(isTTY ? ERASE_LINE + line.slice(0, (columns || 80) - 1) : `${line}\n`);
  }

  clear(): void {
    clearInterval(this.#ticker);
    if (this.#stream.isTTY) this.#stream.write(ERASE_LINE);
  }
}
