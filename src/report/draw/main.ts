// Runs in the browser. The build bundles this folder into one script, which each page inlines.

import type { Chart } from '../chart-data.ts';
import { offerTables } from './downloads.ts';
import * as estimates from './estimates.ts';
import * as explore from './explore.ts';
import { fan } from './fan.ts';
import { lines } from './lines.ts';
import { type Options, Plot } from './shared.ts';
import * as trading from './trading.ts';

const CHARTS = { ...trading, ...estimates, ...explore, fan, lines };

offerTables();
// Paper cannot be unfolded.
addEventListener('beforeprint', () => {
  for (const folded of document.querySelectorAll('details')) folded.open = true;
});
for (const holder of document.querySelectorAll<HTMLElement>('.chart')) {
  const chart: Chart = JSON.parse(holder.querySelector('script')?.textContent ?? '');
  const describe = CHARTS[chart.type] as (chart: Chart, width: number, view: number) => Options;
  const views = holder.parentElement?.querySelector('select');
  let drawn = '';
  const draw = (): void => {
    const width = Math.max(240, holder.clientWidth);
    const view = views?.selectedIndex ?? 0;
    if (drawn === `${width} ${view}`) return;
    drawn = `${width} ${view}`;
    const style = { fontFamily: 'inherit', fontSize: '12px' };
    holder.replaceChildren(
      Plot.plot({ width, marginLeft: 56, marginTop: 10, marginBottom: 36, style, ...describe(chart, width, view) }),
    );
  };
  draw();
  addEventListener('resize', draw);
  views?.addEventListener('change', draw);
}
