// The words of markets and crypto, rated from -4 to 4 as VADER's are. The ratings are model-labelled.
// `phrasesIn` explains the patterns. The longest phrase wins, and a later rating replaces an earlier one.

const ARE = '|are|is|get|got|getting|gonna|r';
const BEATEN = 'rekt|wrecked|liquidated|squeezed|trapped|fucked|screwed|crying|burned|destroyed|dead|done|wrong|scared';
const WINNING = 'back|winning|charging|dominate*';
const LEADING = 'in|take*|took|regain* control|charge|over';
const UPWARD = 'up|higher|rise*|rose|jump*|surge*|soar*|widen*|grow*|increase*|climb*|mount*';
const DOWNWARD = 'down|lower|fall*|fell|drop*|narrow*|ease*|shrink*|decline*|cool*';
const BURDENS = 'loss|losses|inflation|debt|costs|fees|fears|unemployment|deficit';

export const SLANG: readonly (readonly [number, string])[] = [
  [
    3,
    `bullish|bullrun|moon*|moonshot|skyrocket*|parabolic|wagmi|lfg|supercycle, bull run|market|flag|cycle,
    all time high|highs, ath|aths, new|record|fresh high|highs, golden cross, short squeeze, to the moon|mars,
    buy|buying|bought the|this|that| dip|dips, btd|btfd, bears|shorts|shorties|shorters ${ARE} ${BEATEN}, bear trap,
    never been more|this|so bullish`,
  ],
  [
    2,
    `pump*|rally*|surge*|soar*|jump*|climb*|rise*|rose|risen|gain*|rebound*|recover*|recovery|breakout|breakouts,
    uptrend|upside|upward|upwards|upswing|undervalued|oversold|outperform*|upgrade*|accumulate*|accumulation|hodl*,
    hodler|hodlers|lambo|rocket*|liftoff|takeoff|explode*|boom*|spike*|green|higher|adoption|inflow|inflows,
    buy|buying|bought|longing|stacking|unstoppable|ripping|flying|10x|100x|1000x|altseason|overweight,
    break*|broke out|above|through, lift|blast|take|taking|took off, load* up, let's|lets go|goo, diamond hands,
    go|going|went|am|i'm|im|stay|staying long, higher low|lows, bottom is| in, bottomed, zoom*, you|u|these|stupid|dumb|fuck bears|shorts|🐻,
    bulls ${ARE} ${WINNING}, bulls ${ARE} ${LEADING}, can't|cant wait, leg up, send it, alt season,
    beat|beats|top|tops estimates|expectations|forecasts|consensus, ${BURDENS} ${DOWNWARD},
    upgraded to sell|hold|neutral|,
    🚀|🌕|🌙|🌝|📈|💎|🟢|💚|⬆|▲|↑|🔼|🆙|↗|🤑|💪`,
  ],
  [
    1.2,
    `up|bounce*|hold|holding|grow*|grew|growth|increase*|advance*|boost*|raise*|lift*|beats|highs|high|adopt*,
    approve*|approval|partnership|accepts|cheap|discount|adding|added|loading|loaded|fly|gem|profit|profits|profitable,
    bull|🐂|upbeat|expansion|buys|add|above|momentum|army|haters|🤞,
    strong|stronger|strength|expand*|doubled|doubles|tripled|reclaim*|squeeze|burn*|rich|millionaire|millionaires,
    🔥|💰|🙌|💯|👍`,
  ],
  [
    -1.2,
    `down|dip*|lower|low|lows|below|slip*|slid|slide*|cut*|miss*|decrease*|weak|weaker|weakness|slow*|slowdown,
    bear|subdued|sluggish|retreat*|cautious|concern|concerns|avoid|pressure,
    correction|pullback|retrace*|retracement|overbought|resistance|rejected|rejection|lawsuit|sue*|probe|halt*,
    suspend*|delay*|layoffs|warn*|drag*|shed*|exit|inflation|manipulation|manipulated|zero|puts|bag|bags, pull back,
    🤡|💀|🩸|😭|👎`,
  ],
  [
    -2,
    `dump*|fall*|fell|fallen|drop*|decline*|sink*|sank|sunk|slump*|tumble*|tank*|bleed*|bled|red|selloff|downtrend,
    downside|downward|downturn|breakdown|overvalued|underperform*|downgrade*|outflow|outflows|sell|selling|sold|sells,
    short|shorting|shorted|liquidate*|liquidation|liquidations|bubble|ban*|crackdown|delist*,
    hack*|exploit|exploited|stolen|depeg*|depegged|recession|loss|losses|bagholder|bagholders|shitcoin|shitcoins,
    junk|garbage|trash|dead|dying|underweight|nuke*|dive*|flush*|toast, sell|sold off, break*|broke down|below, leg down,
    bag holder|holders|holding, get out, lower high|highs, top is in, falling knife, paper hands, crypto winter,
    game over, profit booking|taking, under pressure, pyramid scheme, exit liquidity, margin call|calls, going under,
    you|u|these|perma|delusional|stupid|dumb bulls, bears ${ARE} ${WINNING},
    bears ${ARE} ${LEADING}, fake pump*|rally, no buyers|value,
    downgraded to buy|hold|outperform, hopium|baggies|tulip|tulips|turd|cult|pumpers|suckers|delusional, ${BURDENS} ${UPWARD}, 📉|🔴|🔻|⬇|▼|↓|🔽|↘|💩`,
  ],
  [
    -3,
    `bearish|crash*|plunge*|plummet*|collapse*|capitulate*|capitulation|rekt|ngmi|bloodbath|ponzi|scam*|scammer|scammers,
    rugpull|rugged|fraud|worthless|bankrupt|bankruptcy|insolvent|insolvency|meltdown, rug pull|pulled, bear market|flag,
    death cross, dead cat bounce|, bull trap, pump and|n|& dump, to zero|0, new|record|fresh low|lows, all time low|lows,
    bulls|longs ${ARE} ${BEATEN}`,
  ],
];

/** Words and phrases that take no side in a post about markets, whatever they mean elsewhere. */
export const NEUTRAL = `share|shares|shared|sharing|interest|credit|credits|security|securities|asset|assets|value|values,
  trust|free|like|please|join|want|wish|help|number|play|playing|energy|crude|gross|demand|treasury|limited|vice|tax,
  hard|block|blocks|pay|paid|well|yes|yeah|ok|okay|no|lol|lmao|lmfao|haha|hahaha|😂|🤣|sure|pretty|matter|matters,
  giveaway|prize|party|fed|cancer|chance|original|agreement|united|care|outstanding,
  bulls|bears|shorts|longs|worth|save|luck, good luck|morning|night, short|long term|run,
  sign*|set|sets|setting|wake|woke|shut|show*|end*|make|made|what's|whats|follow|coming|mess*|give|giving|gave up,
  calm|sit|write|scroll down, link|comment|comments below, up to, bear in|with, red bull, low cap, high school`;

/** These negate the rest of their clause, which is further than "not" reaches. */
export const DISBELIEF = "don't|dont think|expect, do not think|expect, i doubt, unlikely, no chance|sign|signs";
