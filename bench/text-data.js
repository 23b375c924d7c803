// The public texts that the benchmarks read.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import { tableOf } from '../dist/data/tables/formats.js';
import { readLabelled } from '../dist/sentiment/labelled/read.js';
import { TEXT } from './peer.js';

export const examplesIn = async (file) => (await readLabelled(join(TEXT, file))).examples;

/** Those of SemEval's laptop training file, which have no label. */
export function sentencesWithoutAspects() {
  const xml = parseDocument(readFileSync(join(TEXT, 'semeval2014/Laptop_Train_v2.xml'), 'utf8'), { xmlMode: true });
  const { getElementsByTagName: all, textContent } = DomUtils;
  return all('sentence', xml).flatMap((each) =>
    all('aspectTerm', each).length > 0 ? [] : textContent(all('text', each)),
  );
}

/** The texts of CrypTop12's tweets about one coin (Garg, Shah, Jain and Sharma, 2021). */
export async function tweetsAbout(coin) {
  const table = await tableOf(join(TEXT, `posts/cryptop12-${coin}.csv.gz`));
  const column = table.head[0].indexOf('text');
  const texts = [];
  await table.each((cells, row) => row > 1 && cells[column] && texts.push(cells[column]));
  return texts;
}
