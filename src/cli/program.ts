import { Command } from 'commander';
import { VERSION } from '../core/version.ts';
import { command, perform, print, reporting, STUDY } from './command.ts';
import { addData } from './data.ts';
import { addEvidence } from './evidence.ts';
import { addExplore } from './explore.ts';
import { numeric, OFFLINE, studyFlags, THREADS } from './flags.ts';
import { addForecast } from './forecast.ts';
import { addReproduce } from './reproduce.ts';
import { addSentiment } from './sentiment.ts';
import { printable, shellWord } from './text.ts';
import { ledgerText } from './views/ledger.ts';
import { addWorker } from './worker.ts';

const studyViews = () => import('./views/study.ts');

const AGAIN = 'open a spent holdout; this is counted, and printed on every later report';

/** Each command is loaded only when it runs, which keeps --help and the daily forecast quick. */
export function program(): Command {
  const nopeek = new Command('nopeek')
    .description('Forecasts crypto markets, and says honestly whether the forecast has an edge.')
    .version(VERSION)
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .exitOverride();

  reporting(nopeek, 'demo', 'run the whole job, offline, on simulated markets', 'demo --accuracy 0.56')
    .option('--accuracy <share>', 'how often the planted rule is right (default: 0.62)', numeric)
    .option('--seed <n>', 'of the simulator (default: 1)', numeric)
    .option(...THREADS)
    .action(async (options) => {
      const { demo } = await import('../commands/demo.ts');
      await perform(options, demo, (await studyViews()).demoText);
    });

  const init = command(nopeek, 'init', 'write a commented study file', 'init btc --prices btc.csv')
    .argument('[preset]', 'a coin, such as btc')
    .option('--out <file>', 'where to write it (default: study.yaml)');
  studyFlags(init).action(async (preset, { json, ...options }) => {
    const result = await (await import('../commands/init.ts')).init({ preset, ...options });
    print(
      json,
      result,
      ({ file }) => `Wrote ${printable(file)}\nEdit it, then: nopeek run ${shellWord(options.out ?? 'study.yaml')}`,
    );
  });

  const run = reporting(
    nopeek,
    'run',
    'search, judge by walking forward, and write a report',
    'run --prices btc.csv --with onchain.csv',
  )
    .argument('[study]', STUDY)
    .option(...OFFLINE)
    .option('--controls', 'search again with the link broken, and with an edge planted')
    .option('--rounds <n>', 'of those controls (default: 3)', numeric)
    .option('--redis <url>', 'fit the trials on the machines that run `nopeek worker` with this URL')
    .option('--wait <duration>', 'how long to wait for a worker, or for Redis to come back (default: 30s)')
    .option('--reveal', 'open the holdout afterwards')
    .option('--again', AGAIN);
  const reveal = reporting(nopeek, 'reveal', "open the holdout for a study's winner", 'reveal study.yaml')
    .argument('[study]', STUDY)
    .option('--again', AGAIN);
  for (const [name, each] of [
    ['run', run],
    ['reveal', reveal],
  ] as const) {
    studyFlags(each).action(async (study, options) => {
      const work =
        name === 'run' ? (await import('../commands/run.ts')).run : (await import('../commands/reveal.ts')).reveal;
      const { studyText } = await studyViews();
      await perform({ study, ...options }, work, (result) => studyText(result, options.dir));
    });
  }

  addExplore(nopeek);
  addForecast(nopeek);
  addEvidence(nopeek);
  addReproduce(nopeek);
  command(nopeek, 'ledger', 'list the studies so far, and the openings of holdouts', 'ledger').action(
    async ({ json, dir }) => print(json, await (await import('../commands/ledger.ts')).ledger({ dir }), ledgerText),
  );

  addData(nopeek);
  addSentiment(nopeek);
  addWorker(nopeek);
  return nopeek;
}
