import { existsSync } from 'node:fs';
import { readTable } from '../workspace/parquet.ts';
import type { ScoredTrial } from './entries.ts';
import { isFailure } from './evaluate.ts';
import type { History } from './history.ts';
import type { StudyRecord } from './record.ts';

/** The generations whose predictions are not on disk, as when only the ledger was kept in git. */
export function missingFiles(record: StudyRecord, { workspace }: History): string[] {
  return [...record.generations.keys()].filter((file) => !existsSync(workspace.predictions(record.id, file)));
}

/** Each of a study's trials with its predictions. Only one generation is in memory at a time. */
export async function* storedPredictions(
  record: StudyRecord,
  { workspace }: History,
  except?: string,
): AsyncGenerator<{ trial: ScoredTrial; values: Float64Array }> {
  for (const [file, trials] of record.generations) {
    if (file === except) continue;
    const table = await readTable(workspace.predictions(record.id, file));
    for (const trial of trials) if (!isFailure(trial)) yield { trial, values: table.get(trial.id) as Float64Array };
  }
}
