export const SERVICES =
  'binance kraken coin-metrics bitview glassnode fear-greed wikimedia fred fred-api yahoo x arctic-shift bluesky'.split(
    ' ',
  );

/** The environment that sends each service to the address that `urlOf` gives. */
export const addresses = (urlOf) =>
  Object.fromEntries(SERVICES.map((name) => [`NOPEEK_${name.toUpperCase().replace('-', '_')}_URL`, urlOf(name)]));

/** Nothing listens on this port of this machine. */
export const NOWHERE = 'http://127.0.0.1:2';
