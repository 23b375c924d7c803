// Says what went wrong with a call, in words that can be printed and stored.
import { HTTPError, TimeoutError } from 'ky';
import { codeOf, messageOf, ServiceError } from '../../core/errors.ts';

/** Trying again does not help with these. */
const UNREACHABLE = /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/;

export function isUnreachable(error: unknown): boolean {
  return UNREACHABLE.test(codeOf((error as Error).cause) ?? '');
}

/** The failure in words that hold neither the URL nor the key. */
export async function restated(
  error: unknown,
  host: string,
  timeout: number,
  secret: string | undefined,
  answered: boolean,
): Promise<ServiceError> {
  if (error instanceof ServiceError) return error;
  if (error instanceof TimeoutError)
    return new ServiceError(`${host} did not answer within ${timeout / 1000} s`, 'silent');
  if (error instanceof HTTPError) {
    const { status } = error.response;
    const body = hidden(await error.response.text(), secret).slice(0, 10_000);
    return new ServiceError(`it answered HTTP ${status}${gist(body, secret)}`, 'refused', status, body);
  }
  const cause = (error as Error).cause ?? error;
  const why = hidden(codeOf(cause) ?? messageOf(cause), secret);
  return isUnreachable(error) && !answered
    ? new ServiceError(`${host} cannot be reached (${why})`, 'unreachable')
    : new ServiceError(`the connection to ${host} failed (${why})`, 'silent');
}

/** What a reply says, in one line. A web page says nothing useful. */
export function gist(body: string, secret: string | undefined): string {
  if (/^\s*(<|$)/.test(body)) return '';
  const fields = body
    .slice(0, 10_000)
    .matchAll(/"(?:code|msg|(?:error_)?message|description|detail|error)":\s*"((?:\\.|[^"\\])*)"/g);
  const said = Array.from(fields, ([, text]) => text).join(': ') || body;
  return ` (${hidden(said, secret).slice(0, 200).replace(/\s+/g, ' ').trim()})`;
}

function hidden(text: string, secret: string | undefined): string {
  return secret ? text.replaceAll(secret, '[key]').replaceAll(encodeURIComponent(secret), '[key]') : text;
}
