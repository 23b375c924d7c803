// The usual ways in which a file of predictions looks better than it is.

import { rowsOf } from '../../backtest/strategies.ts';
import { keep, mapped, minBy, pick, range } from '../../core/arrays.ts';
import { amount, count, fixed, noted, percent } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { foresightOf, SINGLE_BARS } from '../../evidence/foresight.ts';
import type { Luck } from '../../evidence/luck/luck.ts';
import type { Period } from '../../evidence/period.ts';
import { accuracyOf, baseRateOf, confusionOf } from '../../evidence/scores.ts';
import { hitRateError, isTooGood, LEVELS, type Suspicion } from '../../evidence/verdict.ts';
import { labelsOf } from '../../features/labels.ts';
import { rootMeanSquare } from '../../stats/moments.ts';
import { medianStep } from './hindsight.ts';
import type { Reading } from './kinds.ts';
import type { AuditSettings } from './settings.ts';

const NEAR_CONSTANT = 0.9;
/** Standard errors by which another alignment must beat the file's own. */
const SHIFT_MARGIN = 3;

/** Whether the calls fit the outcomes of other dates better than their own, or their own too well. */
export function shiftSigns(
  { prices, predictions, card, scores }: Period,
  { dated }: AuditSettings,
): { suspicions: Suspicion[]; findings: Finding[] } {
  const { horizon, kind, values } = predictions;
  const [start] = rowsOf(prices, predictions);
  const moves = labelsOf(prices, { name: 'direction', horizon }).values;
  const fits = [...new Set([-horizon, -1, 1, horizon])].map((shift) => {
    const rows = keep(card.rows, (row) => moves[start + row + shift] >= 0);
    const outcomes = mapped(rows, (row) => moves[start + row + shift]);
    const confusion = confusionOf({ kind, outcomes }, pick(values, rows));
    return { shift, n: rows.length, accuracy: accuracyOf(confusion) || 0, baseRate: baseRateOf(confusion) };
  });
  const best = minBy(fits, ({ accuracy }) => -accuracy);
  const isShifted =
    best.accuracy - SHIFT_MARGIN * hitRateError(best.n, card.horizon) > Math.max(scores.accuracy, best.baseRate);
  const redate =
    dated === 'target'
      ? 'If a row is dated by the day of its call, leave out --dated target.'
      : 'If a row is dated by the bar that it is about, add --dated target.';

  if (isTooGood(scores, card.horizon)) {
    const message =
      `It is right on ${percent(scores.accuracy)} of its calls, which no honest forecast of a liquid market is. A column that ` +
      `describes the move just ended does that when it is shifted ${count(horizon, 'bar')} early, as does a label among the features. ` +
      (dated === 'target' ? redate : 'Check every shift() and every join by date.');
    return {
      suspicions: [
        { code: 'shifted', cause: 'its calls seem to be the outcome itself, shifted back in time', message },
      ],
      findings: [],
    };
  }
  if (!isShifted) return { suspicions: [], findings: [] };
  const figures = `on ${percent(best.accuracy)} of its dates, and the move that they are meant for on ${percent(scores.accuracy)}`;
  const which =
    best.shift === -horizon
      ? 'that had just ended'
      : `${count(Math.abs(best.shift), 'bar')} ${best.shift < 0 ? 'earlier' : 'later'}`;
  const advice =
    best.shift < 0
      ? `They follow the market, or are shifted late. ${dated === 'target' ? '' : redate}`
      : `They seem to be shifted early. ${dated === 'target' ? redate : 'Check --horizon.'}`;
  const finding = { code: 'shifted', message: `Its calls match the move ${which} ${figures}. ${advice}`.trim() };
  return best.shift > 0 && isTooGood(best, card.horizon)
    ? {
        suspicions: [
          { ...finding, cause: `its calls are shifted, and foretell the move ${which} too well to be true` },
        ],
        findings: [],
      }
    : { suspicions: [], findings: [finding] };
}

/** An indicator that is a bar early need not be very accurate, but it turns exactly when the market does. */
export function foresightSigns({ prices, predictions }: Period): Suspicion[] {
  const { values, horizon } = predictions;
  const [start, end] = rowsOf(prices, predictions);
  const rises = labelsOf(prices, { name: 'direction', horizon: 1 }).values;
  const bars = Array.from({ length: Math.min(horizon, SINGLE_BARS) }, (_, ahead) => ({
    values: mapped(range(start, end), (row) => rises[row + ahead] ?? NaN),
    horizon: 1,
    what: ahead === 0 ? 'the next bar' : `the bar ${ahead + 1} ahead`,
  }));
  const views = {
    'Its values call': values,
    'Its turns call': mapped(values, (value, row) => value - values[row - 1] || NaN),
  };
  for (const [view, series] of Object.entries(views)) {
    const found = foresightOf(series, bars);
    if (!found) continue;
    const message = `${view} ${found.moves.what} right on ${percent(found.accuracy)} of ${count(found.n, 'date')}, so it seems to be computed from that bar. Check every shift() and every join by date.`;
    return [{ code: 'shifted', cause: `its calls seem to be shifted, and to know ${found.moves.what}`, message }];
  }
  return [];
}

/** `rows` are the bars that have a prediction. */
export function spacingSigns(rows: Int32Array, horizon: number): Finding[] {
  const step = medianStep(rows);
  return noted(
    'spaced',
    Number(step > horizon),
    `Its rows are ${step} bars apart, and each is judged ${count(horizon, 'bar')} ahead. If a row is about the whole stretch to the next, add --horizon ${step}.`,
  );
}

/** A forecast of the price that trails the market looks close on a chart, and says nothing. */
export function lastPriceSigns(
  { card, predictions, scores: { price, skill } }: Period,
  { kind }: Reading,
  { dated }: AuditSettings,
): Finding[] {
  if (kind !== 'price' || !price || skill > 0) return [];
  const fromLast = rootMeanSquare(card.close.map((close, i) => close * predictions.values[card.rows[i]]));
  return noted(
    'repeats-last-price',
    Number(fromLast < 0.9 * price.model.rmse),
    `It only repeats the last price: in root mean square it is ${amount(fromLast)} from the close that was already known, and ` +
      `${amount(price.model.rmse)} from the one that it forecasts. The last price itself is off by ${amount(price.martingale.rmse)}.` +
      (dated === 'target' ? '' : ' If each forecast stands beside the price that it is for, add --dated target.'),
  );
}

export function callSigns({ card, scores: { confusion, n, pValue, skill } }: Period): Finding[] {
  const up = (confusion.trueUp + confusion.falseUp) / n;
  return [
    ...noted(
      'near-constant',
      Number(Math.max(up, 1 - up) >= NEAR_CONSTANT),
      `It calls "${up > 0.5 ? 'up' : 'down'}" on ${percent(Math.max(up, 1 - up))} of its dates, so its accuracy and return are mostly the market's own.`,
    ),
    ...noted(
      'overconfident',
      Number(!card.bare && pValue < LEVELS.audit && skill <= 0),
      'Its values lean the right way, but are too bold or too far off centre to beat the baseline. --kind call judges their direction alone; count that as another trial.',
    ),
  ];
}

export function tradeSigns(
  { backtests: { model, buyAndHold } }: Period,
  { bestTrade, bestDeparture }: Luck,
): Finding[] {
  if (bestDeparture?.wholeEdge) {
    const { from, to, without } = bestDeparture;
    const message =
      `One trade is the whole edge: had it simply held from ${from} to ${to}, it would have ended at ${fixed(without)} instead of ` +
      `${fixed(model.metrics.finalEquity)}, and buy and hold ends at ${fixed(buyAndHold.metrics.finalEquity)}.`;
    return [{ code: 'one-trade', message }];
  }
  if (!bestTrade?.share || bestTrade.share < 1 || model.trades.length < 2) return [];
  const { side, from, to, share } = bestTrade;
  return [
    {
      code: 'one-trade',
      message: `One trade is the whole profit: the ${side} from ${from} to ${to} made ${percent(share, 0)} of it.`,
    },
  ];
}
