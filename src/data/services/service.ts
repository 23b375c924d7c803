// What a service's client takes and gives, and the little that all of them share.
import { z } from 'zod';
import { isNew } from '../../core/arrays.ts';
import { InputError, ServiceError } from '../../core/errors.ts';
import { quote } from '../../core/format.ts';
import type { Finding } from '../../core/types.ts';
import { tickerOf } from '../coin.ts';
import type { Vendor } from '../onchain/catalogue.ts';
import type { SourceName } from '../sources.ts';
import type { Client } from './http.ts';

/** The values of one period. One that is missing is NaN, or absent. */
export interface Reading {
  readonly time: number;
  /** When they could first be read, where the service says more than its standard lag does. */
  readonly knownAt?: number;
  readonly values: Readonly<Record<string, number>>;
}

export interface Request {
  /** What follows the colon in the feed's name. */
  readonly subject: string;
  readonly client: Client;
  /** Where to go on from, for one column or for any: a little before the store's end. Undefined asks for all. */
  since(column?: string): number | undefined;
  /** What the last reply asked to have remembered. */
  readonly marks: Readonly<Record<string, string>>;
}

export interface Reply {
  readonly source: SourceName;
  readonly readings: readonly Reading[];
  /** By default, what the times show. */
  readonly period?: number;
  readonly symbol?: string;
  /** Each reading is a version with its own `knownAt`, not today's view of the past. */
  readonly vintages?: boolean;
  /** The columns are the catalogue's, so what the vendor lacks can be derived. */
  readonly vendor?: Vendor;
  readonly marks?: Readonly<Record<string, string>>;
  readonly findings?: readonly Finding[];
}

export interface Service {
  /** A subject, as an example. */
  readonly example: string;
  /** The environment variable with the key that it cannot do without. */
  readonly key?: string;
  /** The one spelling of a subject. It throws if the subject will not do. */
  subject(given: string, client: Client): string;
  fetch(request: Request): Promise<Reply>;
}

/** A number, or text that holds one. Null, `.` and empty text are NaN. */
export const numeric = z
  .union([z.number(), z.string(), z.null()])
  .optional()
  .transform((value) => (typeof value === 'number' ? value : Number.parseFloat(value ?? '')))
  .transform((value) => (Number.isFinite(value) ? value : NaN));

/** The reply, if it has the shape that the service documents. Further fields do no harm. */
export function shaped<Shape extends z.ZodType>(shape: Shape, reply: unknown): z.output<Shape> {
  const { data, error } = shape.safeParse(reply);
  if (!error) return data;
  const where = error.issues[0].path.join('.');
  throw new ServiceError(`its reply has a form that nopeek does not know${where ? `, at ${where}` : ''}`);
}

/** Paging would never end if a service gave a cursor for the second time. */
export function checkCursor<Cursor>(used: Set<Cursor>, cursor: Cursor): void {
  if (!isNew(used, cursor)) throw new ServiceError('its pages do not advance');
}

export function coinIn(given: string): string {
  // A pair against anything but the dollar would come back as another market than was asked for.
  const otherPair = /^.{2,}(EUR|GBP|JPY|KRW|TRY|BTC|ETH|PERP)$/i.test(given) && tickerOf(given) !== given.toUpperCase();
  if (/^[a-z0-9]{2,20}$/i.test(given) && !otherPair) return tickerOf(given);
  throw new InputError(`${quote(given)} is not a coin's ticker. Write one such as BTC after the colon.`);
}

export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/** Turns a refusal with one of these statuses into undefined. */
export function unless(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ServiceError && statuses.includes(error.status ?? 0))) throw error;
    return undefined;
  };
}
