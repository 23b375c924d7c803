// Laying out text for the terminal.
import { styleText } from 'node:util';

const MAX_WIDTH = 110;

/** Control characters but the newline, and those that reverse the text after them. */
const CONTROLS = /[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** A user's text cannot move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(CONTROLS, '\uFFFD');
}

/** JSON escapes only some of the characters that a terminal obeys. */
export function jsonText(value: unknown, indent?: number): string {
  const escaped = (mark: string): string => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, indent).replace(CONTROLS, escaped);
}

/** One word of a command that the user may paste into a shell. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : printable(`'${text.replaceAll("'", "'\\''")}'`);
}

export function styled(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Breaks lines at spaces to fit the terminal. `lead` starts the first line, and the others are indented as far. */
export function paragraph(text: string, lead = ''): string {
  const width = process.stdout.isTTY ? Math.min(MAX_WIDTH, process.stdout.columns || 80) : Infinity;
  const lines = [''];
  for (const word of printable(text).split(/[ \n]/)) {
    const line = lines[lines.length - 1];
    if (line !== '' && lead.length + line.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = line === '' ? word : `${line} ${word}`;
  }
  return lead + lines.join(`\n${' '.repeat(lead.length)}`);
}

/** Aligned columns under a heading row. `align` has an `l` or `r` for the first ones; the rest are on the right. */
export function table(rows: readonly (readonly string[])[], align = 'l'): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replaceAll('\n', ' ')));
  const widths = cells[0].map((_, column) => Math.max(...cells.map((row) => row[column].length)));
  const pad = (cell: string, column: number): string =>
    align[column] === 'l' ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  const [heading, ...body] = cells.map((row) => row.map(pad).join('  ').trimEnd());
  return [styled('dim', heading), ...body].join('\n');
}
