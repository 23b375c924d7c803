import { join } from 'node:path';
import { type MarketOptions, marketCsv, simulateMarket } from '../data/simulate.ts';
import type { StudyKeys } from '../study/settings.ts';
import { writeWhole } from '../workspace/atomic.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Writes a simulated market into the workspace, and gives the keys that name it: its prices, and whatever carries its signal. */
export function simulatedFiles(
  workspace: Workspace,
  coin: string,
  market: MarketOptions,
  folder: string = coin,
): Promise<StudyKeys> {
  const csv = marketCsv(simulateMarket(market));
  const saved = async (name: keyof typeof csv): Promise<string> => {
    const file = join(workspace.dir, 'markets', folder, `${name}.csv`);
    await writeWhole(file, csv[name]);
    return file;
  };
  return workspace.write(async () => ({
    prices: await saved('prices'),
    ...(market.carrier === 'posts' ? { posts: await saved('posts') } : { with: await saved('metrics') }),
    coin,
    simulated: true,
  }));
}
