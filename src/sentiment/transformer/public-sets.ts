// What HDBA learns from when no files are named. The study used the first two and tweets about Bitcoin.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Controls } from '../../core/controls.ts';
import { addressIn, download } from './download.ts';

/** By the name that tells the reader their layout and labels. */
const PUBLIC_SETS = {
  // Pontiki et al. (2014). The organisers' own copy needs an account.
  'semeval-laptop.seg': 'songyouwei/ABSA-PyTorch/master/datasets/semeval14/Laptops_Train.xml.seg',
  // Sinha, Kedas, Kumar and Malo (2022).
  'sentfin.csv': 'pyRis/SEntFiN/eba43610fe3cb57a3e5773cd6c037da1f8992ad5/SEntFiN.csv',
  // Collected by Kulakowski for CryptoBERT, and tagged by each post's author.
  'stocktwits-crypto.xlsx': 'mikik1234/CryptoBERT-LUKE/152bdb12f6a66563edc94dac8d78df7d190ba8e7/test-data-final.xlsx',
};

/** Downloads those that the folder lacks. Gives the paths of all. */
export async function publicSets(folder: string, controls: Controls): Promise<string[]> {
  const host = addressIn('NOPEEK_GITHUB_URL', 'https://raw.githubusercontent.com');
  for (const [name, path] of Object.entries(PUBLIC_SETS)) {
    if (!existsSync(join(folder, name)))
      await download({ url: new URL(`${host}/${path}`), name }, join(folder, name), controls);
  }
  return Object.keys(PUBLIC_SETS).map((name) => join(folder, name));
}
