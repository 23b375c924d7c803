// Two million posts, from a file to a coin's daily series. Usage: npm run build && node bench/posts.js [millions]
// They are CrypTop12's Bitcoin tweets again and again, each round with a word of its own, so that no score is cached.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { csvCell } from '../dist/core/csv.js';
import { DAY } from '../dist/core/time.js';
import { tableOf } from '../dist/data/tables/formats.js';
import { COINS } from '../dist/sentiment/coins/table.js';
import { gatherPosts } from '../dist/sentiment/series/gather.js';
import { signalOf } from '../dist/sentiment/series/signal.js';
import { Workspace } from '../dist/workspace/workspace.js';
import { scratch, seconds } from './peer.js';

const total = 1e6 * Number(process.argv[2] ?? 2);
const file = join(scratch, 'posts.csv');
const table = await tableOf(
  fileURLToPath(new URL('../../shared/data/text/posts/cryptop12-btc.csv.gz', import.meta.url)),
);
appendFileSync(file, `${table.head[0]}\n`);
for (let round = 0, written = 0; written < total; round++) {
  const word = `q${round.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`;
  const lines = [];
  await table.each(([id, time, author, text, ...counts], row) => {
    if (row > 1 && written++ < total)
      lines.push(`${[id + round, time, author, csvCell(`${word} ${text}`), ...counts]}\n`);
    if (lines.length === 1000) appendFileSync(file, lines.splice(0).join(''));
  });
  appendFileSync(file, lines.join(''));
}

const workspace = await Workspace.open(join(scratch, 'workspace'));
const time = await seconds(async () => {
  const gathered = await gatherPosts(workspace, [file], undefined, { ask: 'never' });
  const { series } = await signalOf(gathered, 'BTC', { period: DAY, origin: 0 }, {}, { workspace, coins: COINS });
  console.log(series.findings[0].message);
});
console.log(`${time.toFixed(0)} s; peak ${(process.resourceUsage().maxRSS / 1e3).toFixed(0)} MB`);
