/** Text that is already HTML. */
export class Html {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Html | string | number | false | undefined | readonly Content[];

/** A template that escapes all that it is given, except other templates. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.reduce((text, part, i) => text + render(values[i - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

const MOST_CARDS = 12;

/** A heading, then rows that are named by their first cell. `align` has an `l` or `r` for the first columns; the rest go right. */
export function table([heading, ...rows]: readonly (readonly Content[])[], align = 'l'): Html {
  // On a phone, each row of a short, wide table becomes a card whose cells carry their headings.
  const isWide = heading.length > 3 && rows.length <= MOST_CARDS && heading.every((cell) => typeof cell === 'string');
  const line = (cells: readonly Content[], scope: 'col' | 'row'): Html =>
    html`<tr>${cells.map((cell, i) =>
      scope === 'col' || i === 0
        ? html`<th scope="${scope}" class="${align[i] ?? 'r'}">${cell}</th>`
        : html`<td class="${align[i] ?? 'r'}"${isWide && html` data-heading="${heading[i]}"`}>${cell}</td>`,
    )}</tr>`;
  return html`<div class="scroll"><table${isWide && html` class="wide"`}><thead>${line(heading, 'col')}</thead><tbody>${rows.map((row) => line(row, 'row'))}</tbody></table></div>`;
}

/** A name with its meaning in small print below. */
export function term(name: Content, meaning: Content): Html {
  return html`${name}<small>${meaning}</small>`;
}

/** A cell of a heat map, whose colour is deepest where the value is `strongest` from zero. */
export function heatCell(value: number | null, strongest: number, format: (value: number) => string): Html {
  if (value === null) return html`<td></td>`;
  return html`<td class="${value > 0 ? 'right' : 'wrong'}" style="--share: ${((0.8 * Math.abs(value)) / strongest).toFixed(2)}">${format(value)}</td>`;
}
