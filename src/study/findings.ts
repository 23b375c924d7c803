// What a reader must know beside the verdict.
import { minBy } from '../core/arrays.ts';
import { count, fixed, percent, quote } from '../core/format.ts';
import type { Finding } from '../core/types.ts';
import { isTooGood } from '../evidence/verdict.ts';
import { featureRows } from '../features/matrix.ts';
import { columnOf } from '../features/rows.ts';
import { correlation } from '../stats/moments.ts';
import { type History, overlap, type StudyRecord } from './history.ts';
import { describeLook, holdoutSpan, looksAt } from './holdout.ts';
import type { Settings } from './settings.ts';
import type { Judged } from './validation.ts';

/** Names the feature that tells the most about the outcome, when the scores are too good to be true. */
export function leakFindings({ features, horizon }: Settings, { stage, scores }: Judged): Finding[] {
  if (!isTooGood(scores, horizon)) return [];
  const rows = featureRows(stage.panel, features);
  const at = stage.card.rows.map((row) => stage.folds[0].start + row);
  const links = rows.names.map((name, i) => ({
    name,
    link: correlation(columnOf({ ...rows, at }, i), stage.card.outcomes),
  }));
  const { name, link } = minBy(links, (each) => -Math.abs(each.link));
  const message =
    `${percent(scores.accuracy)} is too accurate to be true. The feature ${quote(name)} has a correlation of ` +
    `${fixed(link)} with the outcome. Check that its column is dated by the period that it describes, and when it is published.`;
  return [{ code: 'too-good', message }];
}

export function searchFindings(record: StudyRecord): Finding[] {
  const { entry, failures } = record;
  const findings: Finding[] = [];
  if (failures.length > 0) {
    const message = `${count(failures.length, 'trial')} failed. The first said: ${failures[0].error}`;
    findings.push({ code: 'failed-trials', message });
  }
  if (entry.planned < entry.settings.trials) {
    const message = `The search space holds only ${count(entry.planned, 'trial')}, and all were tried.`;
    findings.push({ code: 'space-exhausted', message });
  }
  if (entry.engine === 'wasm' && entry.settings.models.includes('cnn')) {
    const message =
      'Networks ran on the WebAssembly engine, which is several times slower than the native one. ' +
      'To get that, install nopeek again with ONNXRUNTIME_NODE_INSTALL=skip set.';
    findings.push({ code: 'slow-engine', message });
  }
  return findings;
}

export function ledgerFindings(record: StudyRecord, history: History): Finding[] {
  const rivals = history.rivals(record.entry);
  const findings: Finding[] = [];
  const [look] = record.openings.length === 0 ? looksAt(record, history) : [];
  if (look)
    findings.push({ code: 'holdout-spent', message: `This study's holdout is already spent: ${describeLook(look)}.` });
  for (const rival of rivals) {
    if (rival.finished && rival.openings.length === 0 && overlap(record.entry.scored, holdoutSpan(rival))) {
      const message =
        `Validation here scored dates in the holdout of study ${rival.id}, which is therefore spent. ` +
        `To keep studies apart, give them one holdout, with --holdout-from ${record.entry.dates.holdout}.`;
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
