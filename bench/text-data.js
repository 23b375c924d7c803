// The public texts that the benchmarks read.
import { join } from 'node:path';
import { tableOf } from '../dist/data/tables/formats.js';
import { readLabelled } from '../dist/sentiment/labelled/read.js';
import { TEXT } from './peer.js';

export const examplesIn = async (file) => (await readLabelled(join(TEXT, file))).examples;

/** The texts of CrypTop12's tweets about one coin (Garg, Shah, Jain and Sharma, 2021). */
export async function tweetsAbout(coin) {
  const table = await tableOf(join(TEXT, `posts/cryptop12-${coin}.csv.gz`));
  const column = table.head[0].indexOf('text');
  const texts = [];
  await table.each((cells, row) => row > 1 && cells[column] && texts.push(cells[column]));
  return texts;
}
