import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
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
  test('has one writer at a time, and is free again after a failure', async () => {
    const workspace = await Workspace.open(folder());
    await expect(workspace.write(() => workspace.write(async () => {}))).rejects.toThrow(
      `in use by process ${process.pid}`,
    );
    expect(await workspace.write(async () => 'done')).toBe('done');
  });

  test('takes over from a process that died', async () => {
    const dir = folder();
    const { stdout: pid } = await execute(process.execPath, ['-p', 'String(process.pid)']);
    mkdirSync(join(dir, 'locks'));
    writeFileSync(join(dir, 'locks', `${pid.trim()}+x+${encodeURIComponent(hostname())}`), '');
    fileWith('', `last.${randomUUID()}.tmp`, dir);
    fileWith('', 'mine.tmp', dir);
    await (await Workspace.open(dir)).write(async () => {});
    expect(readdirSync(dir, { recursive: true }).sort()).toEqual(['locks', 'mine.tmp', 'workspace.json']);
  });

  test('takes over a claim from before the machine started, whoever has its number now', async () => {
    const dir = folder();
    mkdirSync(join(dir, 'locks'));
    const claim = fileWith('', `${process.ppid}+x+${encodeURIComponent(hostname())}`, join(dir, 'locks'));
    const workspace = await Workspace.open(dir);
    await expect(workspace.write(async () => {})).rejects.toThrow('in use');
    utimesSync(claim, 0, 0);
    expect(await workspace.write(async () => 'done')).toBe('done');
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
  const long = new Float64Array(250_000).map((_, i) => Math.sin(i));
  await writeTable(path, new Map([['a.b', long]]));
  expect(Buffer.compare(Buffer.from((await readTable(path)).get('a.b').buffer), Buffer.from(long.buffer))).toBe(0);
  const table = new Map([['x', floats(NaN, -0, 1e-300)]]);
  await writeTable(path, table);
  expect(await readTable(path)).toEqual(table);
  await expect(readTable(fileWith('junk'))).rejects.toThrow('missing or damaged');
});
