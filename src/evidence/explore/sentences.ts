// An exploration in words, for the terminal, the report and the findings.
import { count, fixed, noted, percent, pValue, some } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import type { Exploration, ExploredSeries } from './exploration.ts';
import { FEWEST_ROWS, type MapName } from './heat-maps.ts';
import { LEVEL, type Link } from './links.ts';
import { FEWEST_VALUES } from './series.ts';

/** No public series foretells a liquid market's move this well. */
const TOO_GOOD = 0.4;
const SPARSE = 0.1;
const PATCHY = 0.5;

export type Explored = Pick<Exploration, 'bars' | 'method' | 'leads' | 'series' | 'skipped' | 'periods'> & {
  readonly maps: readonly { readonly name: MapName }[];
};

export interface Summary {
  readonly outcome: 'lead' | 'no-lead' | 'suspect';
  readonly headline: string;
  readonly leads: string;
  readonly company: string;
  readonly levels: string;
}

export const MAP_TITLES: Record<MapName, string> = {
  all: 'All dates',
  bull: 'Bull markets',
  bear: 'Bear markets',
  inversion: 'Inversions',
  'before-big-moves': 'Before big moves',
};

export const RELATION_TITLES: Record<ExploredSeries['relation'], string> = {
  leads: 'Leads',
  'published-late': 'Published too late',
  'moves-with': 'Moves with',
  follows: 'Follows',
  none: 'No link',
};

const seriesCount = (n: number): string => count(n, 'series', 'series');
const verb = (n: number, plural: string): string => (n === 1 ? `${plural}s` : plural);
const names = (series: readonly { name: string }[]): string =>
  some(
    series.map(({ name }) => name),
    3,
  );
const size = (r: number | null | undefined): number => Math.abs(r ?? 0);

/** The series of one relation, strongest first. */
export function related({ series }: Explored, relation: ExploredSeries['relation']): ExploredSeries[] {
  const strength = ({ link, levels }: ExploredSeries): number => size(link?.correlation ?? levels.pearson);
  return series.filter((each) => each.relation === relation).sort((a, b) => strength(b) - strength(a));
}

/** When the price moved: `2 bars after its change is known`. */
export function when({ timing, form, lag }: Link, { delay }: { delay: number }): string {
  if (timing === 'leads') return `${count(lag - delay, 'bar')} after its ${form} is known`;
  if (timing === 'published-late') return `${count(lag, 'bar')} later; known after ${delay}`;
  return lag === 0 ? 'the same bar' : `${count(-lag, 'bar')} earlier`;
}

const tooGood = (explored: Explored): ExploredSeries[] =>
  related(explored, 'leads').filter(({ link }) => size(link?.correlation) > TOO_GOOD);

/** Close to the price in level, with nothing to show that more than a trend is shared. */
export function trendsOnly({ series, method }: Explored): ExploredSeries[] {
  return series
    .slice(1)
    .filter(({ levels, relation }) => size(levels.pearson) >= method.cut && relation === 'none')
    .filter(({ levelLags }) => levelLags.every((link) => link.pValue >= LEVEL));
}

export function summaryOf(explored: Explored): Summary {
  const { series, leads, method } = explored;
  const [leaders, suspects] = [related(explored, 'leads'), tooGood(explored)];
  const outcome = suspects.length > 0 ? 'suspect' : leaders.length > 0 ? 'lead' : 'no-lead';
  const all = seriesCount(series.length);
  const headline = {
    suspect: `Suspect: ${names(suspects.slice(0, 1))} leads the price too well to be true.`,
    lead: `Worth a study: ${leaders.length} of ${all} ${verb(leaders.length, 'lead')} the price.`,
    'no-lead': `No lead: none of ${all} is shown to move before the price does.`,
  }[outcome];
  const tried = `${count(leads.tests, 'test')}, up to ${count(method.lags, 'bar')} ahead`;
  const [first] = leaders;
  const isShort = series.some(({ n }) => n < 0.9 * explored.bars);
  return {
    outcome,
    headline,
    leads: first?.link
      ? `The strongest is ${first.name}${first === series[0] ? ' itself' : ''}: ${fixed(first.link.correlation)} with the move ${when(first.link, first)} (p ${pValue(first.link.pValue, '= ')}, corrected for ${tried}). A lead is not yet an edge: a study tests that.`
      : `That is after correcting for ${tried}. These ${count(explored.bars, 'bar')} would usually show a correlation of ${fixed(leads.detectable)} or more${isShort ? ' in a series that covers them all' : ''}; a weaker one may be hiding.`,
    company: companySentence(explored),
    levels: levelsSentence(explored),
  };
}

function companySentence(explored: Explored): string {
  const [along, behind, late] = (['moves-with', 'follows', 'published-late'] as const).map(
    (relation) => related(explored, relation).length,
  );
  const parts = [
    along > 0 && `${seriesCount(along)} ${verb(along, 'move')} with the price, on the same bar`,
    behind > 0 && `${seriesCount(behind)} ${verb(behind, 'follow')} the price`,
    late > 0 && `${late} ${verb(late, 'move')} first, but ${late === 1 ? 'is' : 'are'} published too late`,
  ].filter(Boolean);
  const others = related(explored, 'leads').length > 0;
  if (parts.length === 0)
    return `${others ? 'No other series' : 'None'} moves with the price or follows it${others ? '' : ', either'}.`;
  return `${others ? 'Of the others, ' : ''}${parts.join('; ')}. That describes the market, and forecasts nothing.`;
}

function levelsSentence({ series, method }: Explored): string {
  const others = series.slice(1);
  const same = others.flatMap(({ levelLags }) => levelLags.filter(({ lag }) => lag === 0));
  const close = same.filter(({ correlation }) => size(correlation) >= method.cut).length;
  const [textbook, honest] = (['textbookP', 'pValue'] as const).map(
    (p) => same.filter((link) => link[p] < LEVEL).length,
  );
  return `${close} of ${others.length} ${verb(close, 'correlate')} with the price's level at ${method.cut} or more. A textbook test would call ${textbook} of the ${others.length} significant; allowing for trends and many tests leaves ${honest}.`;
}

export function findingsOf(explored: Explored): Finding[] {
  const { series, skipped, bars, maps, method } = explored;
  const about = (code: string, cases: readonly { name: string }[], message: string): Finding[] =>
    noted(code, cases.length, `${message}: ${names(cases)}.`);
  const leaders = related(explored, 'leads');
  const informative = series.filter(
    ({ information, relation }) => relation !== 'leads' && (information.next?.pValue ?? 1) < LEVEL,
  );
  const unmapped = (Object.keys(MAP_TITLES) as MapName[]).filter((name) => !maps.some((map) => map.name === name));
  const advice = unmapped.includes('before-big-moves') ? ` Try a --move under ${method.move}.` : '';
  return [
    ...tooGood(explored).map(({ name, link }) => ({
      code: 'too-good',
      message: `${name} has a correlation of ${fixed(link?.correlation ?? null)} with a move that came after it. Check that it is dated by the period that it describes, and when it is published.`,
    })),
    ...noted('no-lead', Number(leaders.length === 0), summaryOf(explored).headline),
    ...leaders.flatMap((each) =>
      each.link
        ? {
            code: 'leads',
            message: `${each.name} leads the price: ${fixed(each.link.correlation)} with the move ${when(each.link, each)}, p ${pValue(each.link.pValue, '= ')}.`,
          }
        : [],
    ),
    ...about(
      'published-late',
      related(explored, 'published-late'),
      'Ahead of the price, but published after it has moved',
    ),
    ...about('moves-with', related(explored, 'moves-with'), 'In step with the price, with no lead shown'),
    ...about('follows', related(explored, 'follows'), 'Behind the price'),
    ...about(
      'trend-only',
      trendsOnly(explored),
      'Close to the price in level, which a shared trend is enough to explain',
    ),
    ...about(
      'information',
      informative,
      'Informative about the next move without a linear lead, which is usually about its size',
    ),
    ...about(
      'constant',
      skipped.filter(({ reason }) => reason === 'constant'),
      'Left out, as constant',
    ),
    ...about(
      'too-few-values',
      skipped.filter(({ reason }) => reason === 'too-few-values'),
      `Left out, with under ${FEWEST_VALUES} values before the holdout`,
    ),
    ...about(
      'patchy',
      series.filter(({ n }) => n < PATCHY * bars),
      `Known on under ${percent(PATCHY, 0)} of the bars, and tested on those alone`,
    ),
    ...about(
      'sparse',
      series.filter(({ changing }) => changing < SPARSE),
      `Changing on under ${percent(SPARSE, 0)} of the bars, so that only a strong link would show`,
    ),
    ...noted(
      'no-heat-map',
      unmapped.length,
      `No heat map, with under ${FEWEST_ROWS} bars: ${some(unmapped.map((name) => MAP_TITLES[name].toLowerCase()))}.${advice}`,
    ),
  ];
}

const RESULTS = ['no-lead', 'leads', 'published-late', 'moves-with', 'follows', 'trend-only', 'information'];

/** The findings that the summary, the tables and the notes on each file do not already give. */
export function caveatsIn(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ code, file }) => file === undefined && !RESULTS.includes(code));
}
