// One name for each on-chain metric, whatever the vendor. A vendor's own series comes first; a formula fills in for it.
import { deviationSoFar, difference, product, ratio, runningTotal, sum, trailingMean } from './formulas.ts';

export const VENDORS = ['coin-metrics', 'bitview', 'glassnode'] as const;
export type Vendor = (typeof VENDORS)[number];

/** A vendor's id, or several whose sum, times a factor, is the metric. */
export type Recipe = string | { readonly ids: readonly string[]; readonly factor?: number };

export interface Metric extends Partial<Record<Vendor, Recipe>> {
  readonly meaning: string;
  /** From metrics that stand higher in the catalogue. */
  derive?(of: (name: string) => Float64Array): Float64Array;
  /** Why it stays out of a study that does not name it. */
  readonly withheld?: string;
}

export const HINDSIGHT = 'exchange history is rewritten with hindsight';
export const LABELLED = 'fund history is rewritten with hindsight';

const BALANCES =
  '1m_to_10m_sats 10m_to_100m_sats 1_to_10_btc 10_to_100_btc 100_to_1k_btc 1k_to_10k_btc 10k_to_100k_btc over_100k_btc'.split(
    ' ',
  );
const AGES =
  '1y_to_18m 18m_to_2y 2y_to_3y 3y_to_4y 4y_to_5y 5y_to_6y 6y_to_7y 7y_to_8y 8y_to_10y 10y_to_12y 12y_to_15y over_15y'.split(
    ' ',
  );

const from = (bands: readonly string[], first: string): string[] =>
  bands.slice(bands.findIndex((band) => band.startsWith(first)));

const holders = (coins: string, band: string, glassnode: string): Metric => ({
  meaning: `Addresses that hold at least ${coins} BTC`,
  bitview: { ids: from(BALANCES, band).map((each) => `balance_${each}_address_count`) },
  glassnode: `addresses/min_${glassnode}_count`,
});

const aged = (years: number): Metric => ({
  meaning: `Coins that have not moved for ${years === 1 ? 'a year' : `${years} years`} or more`,
  bitview: { ids: from(AGES, `${years}y`).map((each) => `age_${each}_supply`) },
});

const agedShare = (years: number, glassnode?: string): Metric => ({
  meaning: `supply_age_${years}y as a share of the supply`,
  glassnode,
  derive: (of) => ratio(of(`supply_age_${years}y`), of('supply')),
});

const quotient = (meaning: string, top: string, bottom: string, factor = 1): Metric => ({
  meaning,
  derive: (of) => ratio(of(top), of(bottom), factor),
});

const averaged = (meaning: string, name: string, days: number): Metric => ({
  meaning,
  derive: (of) => trailingMean(of(name), days),
});

const terahashes = (id: string): Recipe => ({ ids: [id], factor: 1e-12 });

export const CATALOGUE: Readonly<Record<string, Metric>> = {
  // Value
  price: { meaning: "The vendor's price at the day's end, in dollars", 'coin-metrics': 'PriceUSD' },
  supply: {
    meaning: 'Coins issued so far',
    'coin-metrics': 'SplyCur',
    bitview: 'circulating_supply',
    glassnode: 'supply/current',
  },
  market_cap: {
    meaning: 'Supply times price',
    'coin-metrics': 'CapMrktCurUSD',
    bitview: 'market_cap',
    glassnode: 'market/marketcap_usd',
  },
  mvrv: {
    meaning: 'Market cap over realised cap',
    'coin-metrics': 'CapMVRVCur',
    bitview: 'mvrv',
    glassnode: 'market/mvrv',
  },
  realized_cap: {
    ...quotient('Each coin at the price of its last move', 'market_cap', 'mvrv'),
    bitview: 'realized_cap',
  },
  realized_price: quotient("Realised cap per coin: the holders' mean cost", 'realized_cap', 'supply'),
  mvrv_z: {
    meaning: "Market cap less realised cap, in standard deviations of the market cap's history so far",
    glassnode: 'market/mvrv_z_score',
    derive: (of) => ratio(difference(of('market_cap'), of('realized_cap')), deviationSoFar(of('market_cap'))),
  },
  nupl: {
    meaning: 'Net unrealised profit or loss, as a share of market cap',
    glassnode: 'indicators/net_unrealized_profit_loss',
    derive: (of) => of('mvrv').map((mvrv) => (mvrv > 0 ? 1 - 1 / mvrv : NaN)),
  },
  sopr: {
    meaning: 'Value of the coins spent, over their value when last moved',
    bitview: 'sopr_24h',
    glassnode: 'indicators/sopr',
  },
  sopr_7d: averaged("SOPR's mean over a week", 'sopr', 7),
  spot_volume_usd: {
    meaning: 'Dollars traded on spot markets, as they report it',
    'coin-metrics': 'volume_reported_spot_usd_1d',
  },

  // Mining
  blocks: { meaning: 'Blocks mined', 'coin-metrics': 'BlkCnt' },
  difficulty: { meaning: 'The work that a block takes, against the first', bitview: 'difficulty' },
  hash_rate: {
    meaning: 'Terahashes a second, estimated from the blocks',
    'coin-metrics': 'HashRate',
    bitview: terahashes('hashrate'),
    glassnode: terahashes('mining/hash_rate_mean'),
  },
  hash_rate_30d: averaged("The hash rate's mean over 30 days", 'hash_rate', 30),
  hash_rate_60d: averaged("The hash rate's mean over 60 days", 'hash_rate', 60),
  hash_ribbon: quotient(
    'The 30-day mean over the 60-day one; below 1, miners are giving up',
    'hash_rate_30d',
    'hash_rate_60d',
  ),
  issuance: { meaning: 'New coins', 'coin-metrics': 'IssTotNtv' },
  issuance_usd: { meaning: 'New coins, in dollars', 'coin-metrics': 'IssTotUSD' },
  inflation: quotient("A year at the day's issuance, as a share of the supply", 'issuance', 'supply', 365),
  stock_to_flow: {
    meaning: "Supply over the last year's issuance",
    derive: (of) => ratio(of('supply'), trailingMean(of('issuance'), 365), 1 / 365),
  },
  puell: {
    meaning: 'Issuance in dollars, over its mean of the last year',
    derive: (of) => ratio(of('issuance_usd'), trailingMean(of('issuance_usd'), 365)),
  },
  fees: { meaning: 'Fees paid, in coins', 'coin-metrics': 'FeeTotNtv' },
  fees_usd: { meaning: 'Fees paid, in dollars', derive: (of) => product(of('fees'), of('price')) },
  miner_revenue_usd: {
    meaning: 'Issuance and fees, in dollars',
    derive: (of) => sum(of('issuance_usd'), of('fees_usd')),
  },
  thermocap: {
    meaning: 'All that miners have earned so far, at the price of each day',
    bitview: 'thermo_cap',
    derive: (of) => runningTotal(of('miner_revenue_usd')),
  },
  thermocap_multiple: {
    ...quotient('Market cap over thermocap', 'market_cap', 'thermocap'),
    glassnode: 'mining/marketcap_thermocap_ratio',
  },
  investor_cap: {
    meaning: 'Realised cap less thermocap',
    derive: (of) => difference(of('realized_cap'), of('thermocap')),
  },
  fee_share: quotient("Fees as a share of the miners' revenue", 'fees_usd', 'miner_revenue_usd'),
  hash_price: quotient('Dollars earned in the day by one terahash a second', 'miner_revenue_usd', 'hash_rate'),

  // Activity
  transactions: { meaning: 'Transactions', 'coin-metrics': 'TxCnt', glassnode: 'transactions/count' },
  transfers: { meaning: 'Movements of coins from one address to another', 'coin-metrics': 'TxTfrCnt' },
  transactions_per_block: quotient('Transactions in the mean block', 'transactions', 'blocks'),
  fee_per_transaction_usd: quotient('The mean fee, in dollars', 'fees_usd', 'transactions'),
  transfer_volume_usd: {
    meaning: 'Dollars moved on the chain, change included',
    bitview: 'transfer_volume_sum_24h_usd',
  },
  nvt: {
    ...quotient('Market cap over transfer volume', 'market_cap', 'transfer_volume_usd'),
    glassnode: 'indicators/nvt',
  },
  nvt_signal: {
    meaning: "Market cap over the transfer volume's 90-day mean",
    derive: (of) => ratio(of('market_cap'), trailingMean(of('transfer_volume_usd'), 90)),
  },
  unspent_outputs: { meaning: 'Outputs that have not been spent', bitview: 'utxo_count' },

  // Holders
  active_addresses: {
    meaning: 'Distinct addresses that sent or received',
    'coin-metrics': 'AdrActCnt',
    glassnode: 'addresses/active_count',
  },
  funded_addresses: { meaning: 'Addresses with any balance', 'coin-metrics': 'AdrBalCnt' },
  active_share: quotient('Active addresses over funded ones', 'active_addresses', 'funded_addresses'),
  new_addresses: { meaning: 'Addresses seen for the first time', bitview: 'new_address_count_sum_24h' },
  addresses_0_01: holders('0.01', '1m_', 'point_zero_1'),
  addresses_0_1: holders('0.1', '10m_', 'point_1'),
  addresses_1: holders('1', '1_', '1'),
  addresses_10: holders('10', '10_', '10'),
  addresses_100: holders('100', '100_', '100'),
  addresses_1k: holders('1,000', '1k_', '1k'),
  addresses_10k: holders('10,000', '10k_', '10k'),
  supply_in_profit: { meaning: 'Coins that last moved at a lower price', bitview: 'supply_in_profit' },
  supply_in_profit_share: quotient('supply_in_profit as a share of the supply', 'supply_in_profit', 'supply'),
  short_term_supply: { meaning: 'Coins that moved in the last 150 days', bitview: 'sth_supply' },
  short_term_share: quotient('short_term_supply as a share of the supply', 'short_term_supply', 'supply'),
  supply_age_1y: aged(1),
  supply_age_2y: aged(2),
  supply_age_3y: aged(3),
  supply_age_5y: aged(5),
  supply_age_1y_share: agedShare(1, 'supply/active_more_1y_percent'),
  supply_age_2y_share: agedShare(2),
  supply_age_3y_share: agedShare(3),
  supply_age_5y_share: agedShare(5, 'supply/active_more_5y_percent'),

  // From addresses that were labelled later
  exchange_inflow: { meaning: 'Coins sent to exchanges', 'coin-metrics': 'FlowInExNtv', withheld: HINDSIGHT },
  exchange_outflow: { meaning: 'Coins taken from exchanges', 'coin-metrics': 'FlowOutExNtv', withheld: HINDSIGHT },
  exchange_net_flow: {
    meaning: 'Inflow less outflow',
    derive: (of) => difference(of('exchange_inflow'), of('exchange_outflow')),
    withheld: HINDSIGHT,
  },
  exchange_supply: { meaning: 'Coins held by exchanges', 'coin-metrics': 'SplyExNtv', withheld: HINDSIGHT },
  inter_exchange_transfers: {
    meaning: 'Transfers from one exchange to another',
    glassnode: 'transactions/transfers_between_exchanges_count',
    withheld: HINDSIGHT,
  },
  inter_exchange_volume: {
    meaning: 'Coins moved from one exchange to another',
    glassnode: 'transactions/transfers_volume_between_exchanges_sum',
    withheld: HINDSIGHT,
  },
  purpose_etf_holdings: {
    meaning: 'Coins held by the Purpose ETF',
    glassnode: 'institutions/purpose_etf_holdings_sum',
    withheld: LABELLED,
  },
  grayscale_holdings: {
    meaning: "Coins held by Grayscale's trust",
    glassnode: 'distribution/balance_grayscale_trust',
    withheld: LABELLED,
  },
};
