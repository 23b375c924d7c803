import { csvCell } from '../../core/csv.ts';

/** Without the small print that explains it. */
function textOf(cell: Element): string {
  const own = cell.cloneNode(true) as Element;
  for (const note of own.querySelectorAll('small')) note.remove();
  return own.textContent.trim();
}

/** Puts a link under each table, which saves it as CSV under the name of its section. */
export function offerTables(): void {
  for (const table of document.querySelectorAll<HTMLTableElement>('.scroll > table')) {
    const lines = Array.from(
      table.rows,
      ({ cells }) => `${Array.from(cells, (cell) => csvCell(textOf(cell))).join()}\n`,
    );
    const title = table.closest('section')?.querySelector('h2')?.textContent ?? 'table';
    const link = Object.assign(document.createElement('a'), {
      className: 'download',
      textContent: 'CSV',
      download: `${title.toLowerCase().match(/\w+/g)?.join('-')}.csv`,
      // The mark tells Excel that it is UTF-8.
      href: URL.createObjectURL(new Blob(['\uFEFF', ...lines], { type: 'text/csv' })),
    });
    table.parentElement?.after(link);
  }
}
