import { basename } from 'node:path';
import { type Html, html } from '../html.ts';

/** More would take the page past 3 MB. */
const MOST_EMBEDDED = 800_000;

/** `file` lies beside the page. */
export function predictionsSection(file: string, csv: string): Html {
  const embedded = csv.length <= MOST_EMBEDDED;
  const href = embedded ? `data:text/csv;base64,${Buffer.from(csv).toString('base64')}` : basename(file);
  return html`
<section>
  <h2>The predictions</h2>
  <p><a href="${href}" download="${basename(file)}">Every call of the winner, as CSV</a>, with the close at which it was made, its outcome and the equity.
  ${!embedded && 'It is too long for this page to hold, so keep the two files together.'}</p>
</section>`;
}
