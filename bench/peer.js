// Hands work to the Python peers.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
export const TEXT = here('../../shared/data/text');
export const scratch = mkdtempSync(join(tmpdir(), 'nopeek-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

/** `PYTHON` names an interpreter that has the peers. Without it, they are installed once, under bench/.venv. */
function python() {
  if (process.env.PYTHON) return process.env.PYTHON;
  const interpreter = here('.venv/bin/python');
  if (!existsSync(here('.venv/installed'))) {
    const stdio = ['ignore', 2, 2];
    execFileSync('python3', ['-m', 'venv', here('.venv')], { stdio });
    execFileSync(interpreter, ['-m', 'pip', 'install', '-q', '-r', here('peers/requirements.txt')], { stdio });
    writeFileSync(here('.venv/installed'), '');
  }
  return interpreter;
}

export async function seconds(action) {
  const start = performance.now();
  await action();
  return (performance.now() - start) / 1000;
}

export async function warmMedian(action, repeats) {
  await action();
  const times = [];
  while (times.length < repeats) times.push(await seconds(action));
  return times.sort((a, b) => a - b)[repeats >> 1];
}

let arrays = 0;

/** A typed array on disk, for NumPy. */
export function shared(values, ...shape) {
  const file = join(scratch, `array-${arrays++}`);
  writeFileSync(file, values);
  return { file, type: `f${values.BYTES_PER_ELEMENT}`, shape: [-1, ...shape] };
}

export function peerSeconds(peer, work, script = 'timing.py') {
  const file = join(scratch, 'work.json');
  writeFileSync(file, JSON.stringify(work));
  const output = execFileSync(python(), [here(`peers/${script}`), peer, file], { encoding: 'utf8', stdio: 'pipe' });
  return Number(output.trim().split('\n').at(-1));
}
