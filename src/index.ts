export type { Metrics } from './backtest/metrics.ts';
export { type AuditOptions, audit } from './commands/audit.ts';
export { type AutopsyOptions, autopsy } from './commands/autopsy.ts';
export { type CalibrateOptions, calibrate } from './commands/calibrate.ts';
export {
  type CatalogueEntry,
  dataImport,
  dataList,
  dataMetrics,
  dataShow,
  type ShownDataset,
  type StoredDataset,
} from './commands/data.ts';
export { type DataFetchOptions, dataFetch, type FetchResult } from './commands/data-fetch.ts';
export { type DemoOptions, type DemoResult, demo } from './commands/demo.ts';
export { type ExploreOptions, explore } from './commands/explore.ts';
export { type ForecastOptions, forecast } from './commands/forecast.ts';
export { type InitOptions, init } from './commands/init.ts';
export { type LedgerResult, ledger } from './commands/ledger.ts';
export type { StudyOptions } from './commands/options.ts';
export { type ReproduceOptions, reproduce } from './commands/reproduce.ts';
export { reveal } from './commands/reveal.ts';
export { type RunOptions, run } from './commands/run.ts';
export { type EvalOptions, type EvalResult, sentimentEval } from './commands/sentiment-eval.ts';
export { type ScoredFiles, type ScoreFilesOptions, sentimentScoreFiles } from './commands/sentiment-file.ts';
export { type ScoredText, type ScoreOptions, sentimentScore } from './commands/sentiment-score.ts';
export { sentimentTrain, type TrainOptions, type TrainResult } from './commands/sentiment-train.ts';
export { type WorkerOptions, type WorkerResult, worker } from './commands/worker.ts';
export type { Progress } from './core/controls.ts';
export { InputError, Interrupted, ServiceError } from './core/errors.ts';
export type { Finding } from './core/types.ts';
export type { Network } from './data/services/http.ts';
export { type Market, type MarketOptions, marketCsv, simulateMarket } from './data/simulate.ts';
export type { Luck } from './evidence/luck/luck.ts';
export type { Scores } from './evidence/scores.ts';
export type { Verdict } from './evidence/verdict.ts';
export type { AutopsyResult } from './leaks/autopsy.ts';
export type { ExploreResult } from './report/pages/explore/result.ts';
export type { Reproduction } from './reproduce/reproduction.ts';
export type { StudyResult } from './study/assessment.ts';
export type { AuditResult } from './study/audit/audit.ts';
export type { CalibrationResult } from './study/calibration/calibration.ts';
export type { ForecastResult } from './study/forecast/forecast.ts';
export type { UserFeatures, UserModel } from './study/modules.ts';
export type { StudyKeys } from './study/settings.ts';
