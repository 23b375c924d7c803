// 250 spellings with other meanings, drawn at random from the odd-numbered tweets of five CrypTop12 files, as
// index:spelling. Whether each names the coin is model-labelled. The rules were chosen on the even-numbered tweets.
export const MENTIONS = {
  btc: {
    coin: `70463:ether 130217:neo 125057:ltc 65715:ripple 44895:dash 102297:tron 25993:ripple 43503:tether
      65389:neo 65151:ltc 100175:ltc 157739:ripple 53735:ether 94849:tether 207809:tether 175475:ltc
      62849:ripple 121891:ltc 180883:ripple 65785:eos 126493:tron 139961:ripple 65085:ripple 114341:iota
      107337:trx 71689:ripple 99985:ltc 31419:neo 124981:ltc 76423:ltc 65385:ltc`,
    other: `140313:hype 30937:near 145355:hype 132895:link 88565:near 149993:etc 122949:etc 16261:dot 222371:arb
      163209:link 20323:near 112705:ton 165763:etc 161283:etc 10163:dot 159505:etc 53369:near 178121:hype
      222651:link`,
  },
  eth: {
    coin: `46143:ada 26759:etc 19997:eos 28429:ether 51497:avalanche 50979:avalanche 14205:stellar 18459:dash
      33245:eos 11123:eos 29355:vet 26079:tron 11547:eos 45031:matic 1235:iota 8797:tron 27703:trx 31815:ada
      37983:tron 52941:dot 9409:ltc 47137:ripple 31905:ada 17919:trx 4237:bnb 11251:etc 34109:ada 2243:ether
      41963:bnb 21141:eos 4883:ether 46143:ada 21295:eos 46403:link 3349:ripple 49795:polkadot 50777:bnb
      16699:trx 25943:trx 21693:trx 19951:ltc 26867:ripple 27045:ltc 15991:tron 19911:bnb`,
    other: `19535:link 9941:link 22907:link 31755:hype 51857:near`,
  },
  bnb: {
    coin: `6669:ltc 15347:bnb 14213:sol 9977:ltc 4499:bnb 10271:link 4297:bnb 3293:bnb 9253:bnb 8463:bnb 7343:bnb
      7559:trx 1361:bnb 11979:bnb 3729:eos 7283:bnb 5513:bnb 15523:bnb 6055:bnb 7095:bnb 8391:bnb 5013:bnb
      14701:bnb`,
    other: `2463:bnb 4135:bnb 7133:bnb 739:bnb 8083:bnb 3457:bnb 587:bnb 6371:bnb 11463:bnb 6441:bnb 11721:bnb
      4429:bnb 11239:bnb 9519:bnb 311:bnb 12285:bnb 4783:bnb 1069:bnb 9897:bnb 12925:bnb 11359:bnb 8773:bnb
      3583:etc 5:bnb 10135:bnb 8049:bnb 3877:bnb`,
  },
  ada: {
    coin: `15459:ada 7771:ada 4605:ripple 25127:ada 9155:ada 8793:ada 22653:ada 22811:polkadot 27351:ada 8327:ada
      21305:ada 16023:ada 8151:ada 10997:ada 5933:tron 10665:ada 13965:ada 4475:ada 11227:ada 10063:ada
      20057:ada 19555:ada 8793:ada 8999:ada 15433:bnb 21267:stellar 3039:ada 5525:ada 11937:bnb 10339:ada
      11643:neo 1761:eos 10795:ada 9275:ada 7407:ada 21879:ada 10283:ada 8387:ada 5935:ada 377:ada 14967:ada
      9643:ada 17743:ada 9495:ada 2947:ada 22529:ada 19685:ada`,
    other: `20541:ada 22203:etc 21243:etc`,
  },
  ltc: {
    coin: `5193:ltc 8075:ltc 6351:ltc 18463:ltc 9069:eos 1441:etc 85:ltc 12217:ltc 157:ltc 8431:ltc 3195:ltc
      22003:ltc 8591:eos 15861:ltc 13935:dash 11875:ripple 9321:ltc 4975:ltc 1367:ltc 3225:neo 18753:ripple
      5599:tron 8433:trx 1527:ltc 1759:ltc 6135:ltc 14045:ltc 1285:ripple 17969:ltc`,
    other: `3047:link 13349:ltc 15403:ltc 13277:ltc 14783:ltc 12255:link 18345:ltc 16473:ltc 20409:ltc 18125:ltc
      14547:ltc 21265:ltc 18495:ltc 15309:ltc 21507:ltc 10353:ltc 14489:ltc 10087:ltc 5961:ltc 15715:ltc
      20203:ltc`,
  },
};
