import { InputError } from '../../core/errors.ts';
import { badOption, checked } from '../../core/options.ts';
import type { Settings, StudyKeys } from '../settings.ts';
import { settingsFrom } from '../study-file.ts';
import { PREDICTION_KINDS, type PredictionKind } from './kinds.ts';

const DATINGS = ['decision', 'target'] as const;

export interface AuditKeys
  extends Pick<
    StudyKeys,
    | 'prices'
    | 'coin'
    | 'bar'
    | 'from'
    | 'to'
    | 'dates'
    | 'decimal'
    | 'position'
    | 'fee'
    | 'slippage'
    | 'riskFree'
    | 'unsure'
    | 'targetVolatility'
    | 'funding'
  > {
  readonly file: string;
  /** The column to judge. Default `prediction`. */
  readonly prediction?: string;
  /** What its values are. By default that is read from them. */
  readonly kind?: PredictionKind;
  /** In bars. Default 1. */
  readonly horizon?: number;
  /** Whether a row is dated by the bar at whose close the call was made (the default), or by the bar that it is about. */
  readonly dated?: (typeof DATINGS)[number];
  /** How many forecasts its author tried on these dates. Default 1. */
  readonly trials?: number;
}

export interface AuditSettings extends Settings, Pick<AuditKeys, 'file' | 'prediction' | 'kind' | 'dated'> {
  readonly trials: number;
  /** The prices are in the file itself. */
  readonly ownPrices: boolean;
}

export function auditSettings({ file, prediction, kind, dated = 'decision', ...keys }: AuditKeys): AuditSettings {
  if (typeof file !== 'string')
    throw badOption('file', file, "the path of one file, as in audit({ file: 'calls.csv' })");
  checked('dated', dated, DATINGS);
  if (kind !== undefined) checked('kind', kind, PREDICTION_KINDS);
  const settings = settingsFrom({ prices: file }, keys);
  if ([settings.horizon, settings.unsure, settings.targetVolatility].some((list = []) => list.length > 1))
    throw new InputError('An audit searches nothing. Give --horizon, --unsure and --target-volatility one value each.');
  return {
    ...settings,
    file,
    prediction,
    kind,
    dated,
    trials: settings.trials ?? 1,
    ownPrices: keys.prices === undefined,
  };
}
