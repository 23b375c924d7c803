export interface Coin {
  readonly ticker: string;
  /** Its names and other tickers, in lower case. */
  readonly names: readonly string[];
  /** Those of its spellings that are also ordinary words, names or abbreviations. */
  readonly ambiguous: readonly string[];
}

// The ticker and then the names. A question mark follows a spelling that means something else too.
const TABLE = `
  BTC, bitcoin, bitcoins, xbt
  ETH, ethereum, etherium, ether?
  BNB?, binance coin, binancecoin
  SOL?, solana
  XRP, ripple?
  DOGE, dogecoin, dogecoins
  ADA?, cardano
  LTC?, litecoin, litecoins
  MATIC?, polygon?, pol?
  SHIB, shiba?, shiba inu?, shibainu?
  AMP?, amp token
  USDT, tether?
  USDC, usd coin
  DAI?
  TRX?, tron?
  TON?, toncoin
  AVAX, avalanche?
  DOT?, polkadot
  LINK?, chainlink
  BCH, bitcoin cash, bitcoincash, bcash
  BSV, bitcoin sv, bitcoinsv
  BTG?, bitcoin gold?, bitcoingold
  WBTC, wrapped bitcoin
  ETC?, ethereum classic, ethereumclassic
  XLM, stellar?, stellar lumens
  XMR, monero
  ZEC, zcash
  DASH?
  EOS?
  XTZ, tezos
  ATOM?, cosmos?
  UNI?, uniswap
  AAVE?
  MKR?, makerdao
  NEAR?, near protocol
  APT?, aptos
  SUI?
  ARB?, arbitrum
  OP?
  ICP?, internet computer?
  FIL?, filecoin
  HBAR, hedera
  VET?, vechain
  ALGO?, algorand
  IOTA?, miota
  NEO?
  CRO?, cronos
  LUNA?, terra luna
  PEPE?, pepecoin
  HYPE?, hyperliquid
  TAO?, bittensor
  KAS?, kaspa
`;

export const COINS: readonly Coin[] = TABLE.trim()
  .split('\n')
  .map((row) => {
    const marked = row.trim().toLowerCase().split(', ');
    const [ticker, ...names] = marked.map((spelling) => spelling.replace('?', ''));
    const ambiguous = [ticker, ...names].filter((_, i) => marked[i].endsWith('?'));
    return { ticker: ticker.toUpperCase(), names, ambiguous };
  });
