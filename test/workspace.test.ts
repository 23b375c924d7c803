import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Ledger } from '../src/workspace/ledger.ts';
import { readTable, writeTable } from '../src/workspace/parquet.ts';
import { Workspace } from '../src/workspace/workspace.ts';
import { editLines, execute, fileWith, floats, folder } from './helpers.ts';

describe('the ledger', () => {
  async function written() {
    const path = join(folder(), 'ledger.jsonl');
    const ledger = await Ledger.read(path);
    for (const note of ['één', 'two\u2028', 'three']) await ledger.append({ note });
    return path;
  }
  const notes = async (path) => (await Ledger.read(path)).entries.map(({ note }) => note);

  test('recovers from a torn last line', async () => {
    const path = await written();
    appendFileSync(path, '{"at":"2024');
    await (await Ledger.read(path)).append({ note: 'four' });
    expect(await notes(path)).toEqual(['één', 'two\u2028', 'three', 'four']);
  });

  test('keeps every line of several writers that read it at the same time, also after an unended line', async () => {
    const path = await written();
    truncateSync(path, statSync(path).size - 1);
    const writers = await Promise.all([1, 2, 3].map(() => Ledger.read(path)));
    await Promise.all(
      writers.map(async (ledger, i) => {
        for (const note of [`a${i}`, `b${i}`]) await ledger.append({ note });
      }),
    );
    expect((await notes(path)).slice(3).sort()).toEqual(['a0', 'a1', 'a2', 'b0', 'b1', 'b2']);
  });

  test('survives a checkout with Windows line ends', async () => {
    const path = await written();
    editLines(path, (lines) => lines.map((line) => `${line}\r`));
    await (await Ledger.read(path)).append({ note: 'four' });
    expect(await notes(path)).toHaveLength(4);
  });

  test.each([
    ['an edited', (lines) => lines.with(1, lines[1].replace('two', 'six'))],
    ['a dropped', (lines) => lines.toSpliced(1, 1)],
  ])('reports %s line', async (_, edit) => {
    const path = await written();
    editLines(path, edit);
    await expect(Ledger.read(path)).rejects.toThrow('was changed at line 2');
  });
});

describe('the workspace', () => {
  test('has one search at a time, and is free again after a failure', async () => {
    const workspace = await Workspace.open(folder());
    const search = (work) => workspace.write(work, 'fitting');
    await expect(search(() => search(async () => {}))).rejects.toThrow(`in use by process ${process.pid}`);
    expect(await search(() => workspace.write(async () => 'done'))).toBe('done');
  });

  test('has writers of files take turns', async () => {
    const [workspace, steps] = [await Workspace.open(folder()), []];
    const work = async () => {
      steps.push('in');
      await sleep(20);
      steps.push('out');
    };
    await Promise.all([1, 2, 3].map(() => workspace.write(work)));
    expect(steps.join()).toBe('in,out,in,out,in,out');
  });

  test('takes over from a process that died', async () => {
    const dir = folder();
    const { stdout: pid } = await execute(process.execPath, ['-p', 'String(process.pid)']);
    mkdirSync(join(dir, 'locks'));
    writeFileSync(join(dir, 'locks', `${pid.trim()}+x+${encodeURIComponent(hostname())}`), '');
    fileWith('', `last.${randomUUID()}.${pid.trim()}.tmp`, dir);
    const living = `last.${randomUUID()}.${process.pid}.tmp`;
    fileWith('', living, dir);
    fileWith('', 'mine.tmp', dir);
    await (await Workspace.open(dir)).write(async () => {});
    expect(readdirSync(dir, { recursive: true }).sort()).toEqual([living, 'locks', 'mine.tmp', 'workspace.json']);
  });

  test('takes over a claim from before the machine started, whoever has its number now', async () => {
    const dir = folder();
    mkdirSync(join(dir, 'locks'));
    const claim = fileWith('', `${process.ppid}+x+${encodeURIComponent(hostname())}`, join(dir, 'locks'));
    const workspace = await Workspace.open(dir);
    await expect(workspace.write(async () => {}, 'posts')).rejects.toThrow('in use');
    utimesSync(claim, 0, 0);
    expect(await workspace.write(async () => 'done', 'fitting')).toBe('done');
  });

  test('from a newer release is refused, untouched', async () => {
    const dir = folder();
    fileWith('{"format": 99}', 'workspace.json', dir);
    await expect(Workspace.open(dir)).rejects.toThrow('format 99, from a newer nopeek');
    expect(readdirSync(dir)).toEqual(['workspace.json']);
  });

  test('is not created by reading', async () => {
    const dir = join(folder(), 'new');
    await Workspace.open(dir);
    expect(existsSync(dir)).toBe(false);
  });
});

test('a table comes back from Parquet exactly, over several row groups', async () => {
  const path = join(folder(), 'table.parquet');
  const long = new Float64Array(900_000).map((_, i) => Math.sin(i));
  await writeTable(path, new Map([['a.b', long]]));
  expect(Buffer.compare(Buffer.from((await readTable(path)).get('a.b').buffer), Buffer.from(long.buffer))).toBe(0);
  for (const table of [floats(NaN, -0, 1e-300), floats()].map((values) => new Map([['x', values]]))) {
    await writeTable(path, table);
    expect(await readTable(path)).toEqual(table);
  }
  await expect(readTable(fileWith('junk'))).rejects.toThrow('missing or damaged');
});
