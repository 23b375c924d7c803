import type { Controls } from '../core/controls.ts';
import { renderAudit } from '../report/pages/audit.ts';
import { type AuditResult, judgeTable } from '../study/audit/audit.ts';
import { type AuditKeys, auditSettings } from '../study/audit/settings.ts';
import { statedIn } from '../study/audit/stated.ts';
import { readAudited, readPredictions } from '../study/audit/table.ts';
import { Workspace } from '../workspace/workspace.ts';
import { fetchingOf, type NetworkOptions, type WorkspaceOptions } from './options.ts';
import { publishNoted } from './publish.ts';

export interface AuditOptions extends AuditKeys, WorkspaceOptions, NetworkOptions, Omit<Controls, 'threads'> {}

/** Judges anybody's predictions by the backtest and tests that a study gets. It is noted in the ledger, and spends nothing. */
export async function audit({ dir, network, signal, onProgress, ...keys }: AuditOptions): Promise<AuditResult> {
  const asked = auditSettings(keys);
  const workspace = await Workspace.open(dir);
  const fetching = fetchingOf({ network, signal, onProgress });
  const stated = statedIn(await readPredictions(asked, fetching));
  const kind = keys.kind ?? (keys.prediction === undefined ? stated.kind : undefined);
  const settings = auditSettings({ ...keys, kind, horizon: keys.horizon ?? stated.horizon });
  const table = await readAudited(settings, workspace, fetching);
  const judged = await judgeTable(table, settings, workspace);
  const { audit: id, coin, prediction, scores, verdict, report } = judged.result;
  const scored = { from: scores.from, to: scores.to };
  await publishNoted(
    workspace,
    { command: 'audit', id, coin, subject: prediction.file, scored, verdict },
    report,
    await renderAudit(judged),
  );
  return judged.result;
}
