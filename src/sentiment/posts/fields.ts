// What exports call the parts of a post. Names are compared in lower case, letters and digits only, and a nested key
// follows its parents': `user.username` is `userusername`.
import { plain } from '../../data/files/names.ts';

/** For each role, the names to take, best first. */
const NAMES = {
  text: 'notetweettext extendedtweetfulltext fulltext rawcontent text tweettext posttext tweetcontent content body selftext tweet tweets message comment post shortdescription description summary',
  title: 'title headline',
  time: 'dateunixtime createdutc createdat tweetcreatedat timestamp datetime publishedat published pubdate postedat created date time day',
  clock: 'time',
  zone: 'timezone tz utcoffset',
  id: 'idstr id tweetid postid uri guid',
  author:
    'userusername userscreenname authorusername authorhandle username screenname handle author user account from authorid userid',
  language: 'lang language',
  repost: 'isretweet isrepost retweetedtweetid retweetedstatusid',
  likes: 'likecount likes likescount likestotal favoritecount favouritecount favorites nlikes ups',
  reposts: 'retweetcount repostcount retweets retweetscount retweet reposts resharesresharedcount nretweets',
  replies: 'replycount replies repliescount numcomments conversationreplies nreplies',
  followers: 'userfollowerscount authorfollowerscount userfollowers authorfollowers followerscount followers',
  /** Reddit's likes. Elsewhere a score is more likely a sentiment. */
  score: 'score',
} as const;

/** Times of which the latest counts: when the text became what it is, and when its likes were counted. */
const LATEST = {
  knownAt: 'knownat indexedat edited editedon editedunixtime editedat',
  countedAt: 'countedat retrievedon retrievedutc retrievedat retrieved2ndon updatedutc scrapedat fetchedat collectedat',
} as const;

export type Role = keyof typeof NAMES | keyof typeof LATEST;

/** A post's cells by role, with the names that they came under. */
export type Fields = { [R in Role]?: { name: string; rank: number; value: unknown } } & {
  later: { role: keyof typeof LATEST; value: unknown }[];
  /** Its time is on an unknown clock. */
  local?: boolean;
};

/** Takes a file's posts. A row is a place in a table, or a count of the posts in JSON. */
export interface Visitor {
  visit(fields: Fields, row: number): void;
  skip(row: number, cause: string): void;
}

/** Objects that only group a post's own fields. */
export const WRAPPERS = /^(record|value|legacy|public_metrics|_meta)$/;
/** Objects whose fields are about the post, under their name. */
export const PARTS =
  /^(user|author|likes|reshares|conversation|note_tweet|extended_tweet|retweetedTweet|retweeted_status)$/;

const MAX_NAMES = 10_000;
const known = new Map<string, readonly { role: Role; rank: number }[]>();

export function rolesOf(name: string): readonly { role: Role; rank: number }[] {
  const remembered = known.get(name);
  if (remembered) return remembered;
  const short = plain(name.replace(/^(record|value|legacy|public_metrics)\./, ''));
  const roles = Object.entries({ ...NAMES, ...LATEST })
    .map(([role, names]) => ({ role: role as Role, rank: names.split(' ').indexOf(short) }))
    .filter(({ rank }) => rank >= 0);
  if (known.size < MAX_NAMES) known.set(name, roles);
  return roles;
}

/** Enters a cell under each of its name's roles, unless a better name has a value. */
export function offer(fields: Fields, name: string, value: unknown, roles = rolesOf(name)): void {
  for (const { role, rank } of roles) {
    const held = fields[role];
    if (role === 'knownAt' || role === 'countedAt') fields.later.push({ role, value });
    else if (!held || (value !== '' && (rank < held.rank || held.value === ''))) fields[role] = { name, rank, value };
  }
}
