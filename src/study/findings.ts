// What a reader must know beside the verdict.

import { count, fixed, percent, some } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import { callsNeeded } from '../evidence/verdict.ts';
import { DEVELOPMENT_SHARE } from './boundary.ts';
import { type History, overlap } from './history.ts';
import { hasGrown } from './holdout.ts';
import { describeLook, holdoutSpan, looksAt } from './looks.ts';
import type { StudyRecord } from './record.ts';
import type { Context } from './search/recording.ts';
import { horizonOf } from './trial.ts';

export function searchFindings({ study: { settings, plan, parts }, record }: Context): Finding[] {
  const { entry, failures, trials } = record;
  const planned = plan.points + plan.averages.length;
  const findings: Finding[] = [];
  if (failures.length > 0) {
    findings.push({
      code: 'failed-trials',
      message: `${count(failures.length, 'trial')} failed. The first said: ${failures[0].error}`,
    });
  }
  const fitted = trials.filter(({ model }) => model !== 'average');
  if (fitted.length < plan.points) {
    const untried = [
      ...plan.spaces.map(({ model }) => model).filter((model) => !fitted.some((trial) => trial.model === model)),
      ...settings.horizon
        .filter((horizon) => !fitted.some((trial) => horizonOf(settings, trial) === horizon))
        .map((horizon) => `horizon ${horizon}`),
    ];
    const message = `The budget of ${settings.budget} ran out after ${count(fitted.length, 'trial')}${untried.length > 0 ? `, with none of ${some(untried)}` : ''}.`;
    findings.push({ code: 'budget-spent', message });
  } else if (planned < (settings.trials ?? 0)) {
    findings.push({
      code: 'space-exhausted',
      message: `The search space holds only ${count(planned, 'trial')}, and all were tried.`,
    });
  }
  if (entry.engine === 'wasm' && plan.spaces.some(({ model }) => parts.models[model].pack)) {
    const message =
      'Networks ran on the WebAssembly engine, which is several times slower than the native one. ' +
      'To get that, install nopeek again with ONNXRUNTIME_NODE_INSTALL=skip set.';
    findings.push({ code: 'slow-engine', message });
  }
  return findings;
}

/** What the dates alone say of validation and of the holdout. */
export function dateFindings({ study, stage, record }: Context, horizon: number): Finding[] {
  const { dates, development, holdoutBars, settings } = study;
  const findings: Finding[] = [];
  const scored = stage.card(horizon).rows.length / (stage.times.length - Math.max(...settings.horizon));
  if (scored < 0.9) {
    const message = `Only ${percent(scored, 0)} of the validation bars have an outcome. The others have no bar exactly ${count(horizon, 'bar')} later: check the prices for gaps and uneven times.`;
    findings.push({ code: 'few-outcomes', message });
  }
  if (hasGrown(record)) {
    const message = `The prices now reach ${dates.last}, past the holdout that was opened. To test on the new dates alone, run with --holdout-from ${record.openings.at(-1)?.scored.to}; \`reveal --again\` scores old and new together.`;
    findings.push({ code: 'unscored-dates', message });
  }
  if (record.openings.length > 0) return findings;
  if (holdoutBars - horizon < callsNeeded(horizon)) {
    const message = `The holdout has ${count(holdoutBars - horizon, 'call')}, and a verdict needs ${fixed(callsNeeded(horizon), 0)}. Opening it now would spend it for nothing: add data first.`;
    findings.push({ code: 'short-holdout', message });
  }
  if (
    settings.holdoutFrom === undefined &&
    development.times.length < Math.floor(DEVELOPMENT_SHARE * (development.times.length + holdoutBars))
  ) {
    findings.push({
      code: 'holdout-kept',
      message: `The holdout starts at ${dates.holdout}, before the last 20%, to keep to that of an earlier study. --holdout-from moves it.`,
    });
  }
  return findings;
}

export function ledgerFindings(record: StudyRecord, history: History): Finding[] {
  const rivals = history.rivals(record.entry);
  const findings: Finding[] = [];
  const [look] = record.openings.length === 0 ? looksAt(record, history) : [];
  if (look)
    findings.push({ code: 'holdout-spent', message: `This study's holdout is already spent: ${describeLook(look)}.` });
  const { coin, settings } = record.entry;
  const otherTarget = history.studies.find(
    ({ entry, openings }) =>
      entry.coin === coin &&
      entry.settings.target !== settings.target &&
      openings.some(({ scored }) => overlap(scored, holdoutSpan(record))),
  );
  if (otherTarget) {
    const message = `Study ${otherTarget.id} opened dates of this holdout for the target ${otherTarget.entry.settings.target}. Tries are counted per target, so nothing here is corrected for that look.`;
    findings.push({ code: 'opened-for-other-target', message });
  }
  const described = history.notes.find(
    (note) => note.command !== 'audit' && note.coin === coin && overlap(note.scored, holdoutSpan(record)),
  );
  if (described) {
    const message = `On ${described.at.slice(0, 10)}, \`${described.command}\` looked at dates up to ${described.scored.to}, which reach into this holdout. If that guided this study, the holdout is no longer a fair test.`;
    findings.push({ code: 'seen-earlier', message });
  }
  const live = history.forecasts.filter(
    (each) => each.coin === coin && overlap({ from: each.date, to: each.outlooks[0].date }, holdoutSpan(record)),
  );
  if (live.length > 0 && record.openings.length === 0) {
    const message = `The live record has ${count(live.length, 'forecast')} on dates that have since joined this holdout. If their results guided this study, the holdout is no longer a fair test.`;
    findings.push({ code: 'seen-live', message });
  }
  for (const rival of rivals) {
    if (rival.finished && rival.openings.length === 0 && overlap(record.entry.scored, holdoutSpan(rival))) {
      const message =
        `Validation here scored dates in the holdout of study ${rival.id}, which is therefore spent. ` +
        `To keep studies apart, give them one holdout from the start, with --holdout-from.`;
      findings.push({ code: 'spends-holdout', message });
    }
    for (const { at, looks } of rival.openings.filter(({ again }) => again)) {
      const message =
        `On ${at.slice(0, 10)}, study ${rival.id} opened a spent holdout with --again. ` +
        `That was look ${looks}, and its p-value is multiplied by ${looks}.`;
      findings.push({ code: 'opened-again', message });
    }
  }
  return findings;
}
