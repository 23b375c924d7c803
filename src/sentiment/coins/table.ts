import { InputError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';

export interface Coin {
  readonly ticker: string;
  /** The ticker first, and then its names. */
  readonly spellings: readonly Spelling[];
}

export interface Spelling {
  /** In lower case. */
  readonly text: string;
  /** 0 if it means nothing else; 1 if it sometimes does; 2 for an everyday word; 3 for one that is common beside coins too. */
  readonly doubt: number;
}

// A question mark for each degree of doubt.
const TABLE = `
  BTC, bitcoin, bitcoins, xbt
  ETH, ethereum, etherium, ether?
  BNB?, binance coin, binancecoin
  SOL?, solana
  XRP, ripple?
  DOGE, dogecoin, dogecoins, doge coin
  ADA?, cardano
  LTC?, litecoin, litecoins
  MATIC?, polygon?, pol??
  SHIB, shiba?, shiba inu?, shibainu?
  AMP??, amp token, amptoken
  USDT, tether?
  USDC, usd coin
  DAI?
  TRX?, tron?
  TON??, toncoin
  AVAX, avalanche??
  DOT??, polkadot?
  LINK??, chainlink
  BCH, bitcoin cash, bitcoincash, bcash
  BSV, bitcoin sv, bitcoinsv
  BTG?, bitcoin gold, bitcoingold
  WBTC, wrapped bitcoin
  ETC???, ethereum classic, ethereumclassic
  XLM, stellar??, stellar lumens
  XMR, monero
  ZEC, zcash
  DASH?
  EOS?
  XTZ, tezos
  ATOM??, cosmos??
  UNI??, uniswap
  AAVE?
  MKR?, makerdao
  NEAR???, near protocol
  APT??, aptos
  SUI?
  ARB??, arbitrum
  ICP?
  FIL??, filecoin
  HBAR, hedera
  VET??, vechain
  ALGO??, algorand
  IOTA?, miota
  NEO?
  CRO?, cronos?
  LUNA?, terra luna
  PEPE?, pepecoin
  HYPE???, hyperliquid
  TAO??, bittensor
  KAS?, kaspa
`;

export const COINS: readonly Coin[] = TABLE.trim().split('\n').map(coinFrom);

/**
 * The known coins and the user's, each written as its ticker and then its names: `WIF,dogwifhat`. A new ticker
 * is taken to have other meanings.
 */
export function coinsWith(added: readonly string[] = []): readonly Coin[] {
  const coins = added.map((row) => {
    if (!/^\s*\$?[a-z\d]{1,20}\?{0,3}\s*(?:,\s*[\p{L}\p{N}][^,?]{0,60}\?{0,3}\s*)*$/iu.test(row)) {
      throw new InputError(
        `${quote(row)} is not a coin. Give a ticker and then any names, as in --add-coin WIF,dogwifhat.`,
      );
    }
    const coin = coinFrom(row.replace(/^\s*\$?(\w+)\??/, '$1?'));
    const known = COINS.find(({ ticker }) => ticker === coin.ticker);
    return known ? { ...coin, spellings: [known.spellings[0], ...coin.spellings.slice(1)] } : coin;
  });
  return [...COINS, ...coins];
}

function coinFrom(row: string): Coin {
  const spellings = row.split(',').map((marked) => {
    const [text, ...marks] = marked.trim().toLowerCase().split('?');
    return { text, doubt: marks.length };
  });
  return { ticker: spellings[0].text.toUpperCase(), spellings };
}
