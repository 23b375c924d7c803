// Real processes, killed at random moments or starved of disk. `npm run test:kills` does a hundred kills.
import { cpSync, existsSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dataImport, dataList, forecast, ledger, reveal, run } from '../../dist/index.js';
import { DAY, formatTime } from '../../src/core/time.ts';
import { Random } from '../../src/stats/random.ts';
import { editLines, entriesOf, execute, fileWith, folder, nopeek, ROOT, simulatedStudy } from '../helpers.ts';

const KILLS = process.env.THOROUGH ? 25 : 2;

const { dir: _, ...files } = simulatedStudy();
// A forecast is logged only for the bar that has just closed.
for (const file of [files.prices, files.with])
  editLines(file, (lines) =>
    lines.map((line, row) =>
      line.replace(/^[\d-]{10}/, formatTime((Math.floor(Date.now() / DAY) - lines.length + row) * DAY)),
    ),
  );
const keys = { ...files, coin: 'SIM', models: ['linear', 'lstm'], trials: 40, seeds: 2 };
const study = fileWith(
  JSON.stringify({ ...keys, space: { ...keys.space, lstm: { lookback: 1, units: 8, epochs: 2 } } }),
  'study.yaml',
);
const imported = [files.prices, files.with];

const COMMANDS = {
  import: { args: ['data', 'import', ...imported], finish: (dir) => dataImport({ dir, files: imported }) },
  search: { args: ['run', study], finish: (dir) => run({ dir, study }) },
  reveal: { args: ['reveal'], finish: (dir) => reveal({ dir }), searched: true },
  forecast: { args: ['forecast'], finish: (dir) => forecast({ dir }), searched: true },
};

const searched = folder();
const searching = run({ dir: searched, study });

async function workspaceFor(command) {
  await searching;
  const dir = folder();
  if (command.searched) cpSync(searched, dir, { recursive: true });
  return dir;
}

const filesIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name).slice(dir.length + 1))
    .sort();

/** All that a command leaves and says, without the times of day. */
async function outcomeOf(command, dir) {
  const result = JSON.stringify(await command.finish(dir), (key, value) =>
    /^(report|predictions)$/.test(key) ? undefined : value,
  );
  const entries = existsSync(join(dir, 'ledger.jsonl')) ? entriesOf({ dir }) : [];
  const tables = filesIn(dir).filter((name) => name.endsWith('.parquet'));
  return {
    // A forecast says whether it was this call that logged it.
    result: command === COMMANDS.forecast ? JSON.parse(result).horizons.map(({ rise }) => rise) : result,
    entries,
    files: filesIn(dir),
    tables: tables.map((name) => readFileSync(join(dir, name), 'base64')),
  };
}

/** What must hold at any moment: it opens, an import is whole or absent, and no look at the holdout is uncounted. */
async function expectSound(dir, printed) {
  const { openings } = await ledger({ dir });
  expect([0, 2]).toContain((await dataList({ dir })).length);
  if (/"holdout": \{/.test(printed) || filesIn(dir).some((name) => name.includes('holdout-')))
    expect(openings).toHaveLength(1);
}

/** Runs the command, and tells `onChange` of each change in its workspace. */
async function watched(command, dir, onStart, onChange) {
  let process = null;
  const watcher = watch(dir, { recursive: true }, () => onChange(process)).on('error', () => {});
  const started = (child) => {
    process = child;
    onStart(child);
  };
  return nopeek([...command.args, '--dir', dir, '--json'], { onStart: started }).finally(() => watcher.close());
}

describe.each(Object.entries(COMMANDS))('%s', (name, command) => {
  const unbroken = async () => {
    const [dir, whole] = [await workspaceFor(command), { changes: 0 }];
    const start = Date.now();
    expect(
      (
        await watched(
          command,
          dir,
          () => {},
          () => whole.changes++,
        )
      ).status,
    ).toBe(0);
    return { ...whole, time: Date.now() - start, outcome: await outcomeOf(command, dir) };
  };
  let reference = null;

  test(`ends the same after each of ${KILLS} kills`, { timeout: KILLS * 60_000 }, async () => {
    reference ??= await unbroken();
    const random = new Random('kills', name);
    for (let kills = 0; kills < KILLS; ) {
      const dir = await workspaceFor(command);
      // Writing takes little of the time, so every other kill goes by the changes on disk.
      const [moment, byTime] = [random.uniform(), kills % 2 === 1];
      let changes = 0;
      const { signal, stdout } = await watched(
        command,
        dir,
        (child) => byTime && setTimeout(() => child.kill('SIGKILL'), moment * reference.time),
        (child) => !byTime && ++changes > moment * reference.changes && child.kill('SIGKILL'),
      );
      if (signal !== 'SIGKILL') continue;
      kills++;
      await expectSound(dir, stdout);
      expect(await outcomeOf(command, dir)).toEqual(reference.outcome);
    }
  });

  test('says that the disk is full, and ends the same once it is not', async (context) => {
    reference ??= await unbroken();
    const mountable = await execute('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'disk', folder()]).catch(() => ({}));
    context.skip(mountable.status !== 0, 'this system lets no user mount a small disk');
    const script = `mkdir "$DIR.kept" && cp -r "$DIR/." "$DIR.kept" && mount -t tmpfs -o size=$(( $(du -sk "$DIR" | cut -f1) + 2000 ))k disk "$DIR" && cp -r "$DIR.kept/." "$DIR" &&
      head -c $(( ($(df -k --output=avail "$DIR" | tail -1) - ROOM) * 1024 )) /dev/zero >"$DIR/filler"
      "$@"; status=$?; rm -r "$DIR/filler" "$DIR.kept"; cp -r "$DIR" "$DIR.kept"; umount "$DIR"; rm -r "$DIR"; mv "$DIR.kept" "$DIR"; exit $status`;
    for (const room of { import: [0, 40], search: [84, 160], reveal: [0, 12], forecast: [0] }[name]) {
      const dir = await workspaceFor(command);
      const args = [process.execPath, join(ROOT, 'dist/cli/main.js'), ...command.args, '--dir', dir];
      const { status, stdout, stderr } = await execute('unshare', ['-rm', 'sh', '-c', script, 'sh', ...args], {
        env: { DIR: dir, ROOM: room },
      });
      expect([status, stderr]).toEqual([1, expect.stringContaining('nopeek: The disk is full.')]);
      await expectSound(dir, stdout);
      expect(await outcomeOf(command, dir)).toEqual(reference.outcome);
    }
  });
});

test('of several searches that start at once in one workspace, one runs and no trial counts twice', async () => {
  const dir = await workspaceFor(COMMANDS.search);
  const all = await Promise.all([1, 2, 3].map(() => nopeek(['run', study, '--dir', dir])));
  expect(new Set(all.map(({ status }) => status))).toEqual(new Set([0, 2]));
  for (const { status, stderr } of all)
    if (status !== 0) expect([status, stderr]).toEqual([2, expect.stringContaining('is in use by process')]);
  expect(entriesOf({ dir })).toEqual(entriesOf({ dir: searched }));
});
