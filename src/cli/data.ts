import type { Command } from 'commander';
import { command, perform, print, supervised } from './command.ts';
import { numeric, readingFlags } from './flags.ts';
import { catalogueText, csvLines, datasetsText, datasetText, fetchText } from './views/data.ts';

export function addData(nopeek: Command): void {
  const data = nopeek.command('data').description('fill and show the store');
  command(data, 'fetch', 'bring feeds up to date', 'data fetch btc fred:DGS2 reddit:Bitcoin')
    .argument('[feeds...]', "presets and feeds (default: every feed in the store but X's posts)")
    .option('--full', 'read each history from its start, to find old revisions')
    .option('--from <date>', 'for posts: how far back to go')
    .option('--max-posts <n>', 'for posts: the most to take from each feed', numeric)
    .action(async (feeds, options) => {
      const { dataFetch } = await import('../commands/data-fetch.ts');
      await perform({ feeds, ...options }, dataFetch, fetchText);
    });
  command(data, 'metrics', 'list the on-chain metrics that can be fetched', 'data metrics').action(async ({ json }) =>
    print(json, (await import('../commands/data.ts')).dataMetrics(), catalogueText),
  );
  readingFlags(command(data, 'import', 'add files to the store', 'data import btc.csv vix.csv'))
    .argument('<files...>')
    .action(async (files, options) =>
      perform({ files, ...options }, (await import('../commands/data.ts')).dataImport, datasetsText),
    );
  command(data, 'list', 'list what is in the store', 'data list').action(async ({ json, dir }) =>
    print(json, await (await import('../commands/data.ts')).dataList({ dir }), datasetsText),
  );
  readingFlags(
    command(data, 'show', 'show how a file is understood', 'data show btc.csv --csv').option(
      '--csv',
      'print all its rows',
    ),
  )
    .argument('<file>', 'a file, or a feed or an id from `data list`')
    .action(async (file, { json, csv, ...options }) => {
      const { dataShow } = await import('../commands/data.ts');
      const shown = await supervised((controls) => dataShow({ file, ...options, ...controls }));
      const { times, knownAt, values, ...summary } = shown;
      if (csv && !json) for (const lines of csvLines(shown)) process.stdout.write(lines);
      else print(json, summary, datasetText);
    });
}
