// Finds the table in a JSON document, whichever way a service or pandas has laid it out.

export type JsonRecord = Readonly<Record<string, unknown>>;

/** An array, or an object whose keys are times or row numbers. */
interface List {
  readonly name: string;
  readonly keys?: readonly unknown[];
  readonly items: readonly unknown[];
}

const MAX_DEPTH = 8;

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Visits each plain value of a record, under its keys joined with dots. */
export function fieldsOf(
  record: JsonRecord,
  visit: (name: string, value: unknown) => void,
  path = '',
  depth = 0,
): void {
  for (const key in record) {
    const value = record[key];
    if (isRecord(value) && depth < MAX_DEPTH) fieldsOf(value, visit, `${path}${key}.`, depth + 1);
    else if (typeof value !== 'object' || value === null) visit(path + key, value);
  }
}

/** The document's rows: records, or arrays of cells. */
export function entriesIn(document: unknown): unknown[] {
  if (isRecord(document) && Array.isArray(document.columns) && Array.isArray(document.data)) {
    const index = Array.isArray(document.index) ? document.index : [];
    return [['', ...document.columns], ...document.data.map((cells, i) => [index[i], cells].flat())];
  }
  const lists = listsIn(document, '', 0);
  const most = lists.reduce((longest, { items }) => Math.max(longest, items.length), 0);
  const longest = lists.find(({ items }) => items.length === most);
  if (!longest) return [document];
  const { keys, items } = longest;
  if (items.some(isRecord)) return keys ? items.map((item, i) => ({ '': keys[i], ...(item as object) })) : [...items];
  if (items.some(Array.isArray)) return keys ? items.map((item, i) => [keys[i], item].flat()) : [...items];
  return joined(lists.filter((list) => (keys ? list.keys : !list.keys && list.items.length === most)));
}

function listsIn(value: unknown, name: string, depth: number): List[] {
  if (depth > MAX_DEPTH || typeof value !== 'object' || value === null) return [];
  if (Array.isArray(value)) {
    // Yahoo wraps each object in an array of one.
    const inner = value.length === 1 && isRecord(value[0]) ? listsIn(value[0], name, depth + 1) : [];
    if (inner.length > 0) return inner;
    const paired = value.length > 0 && value.every((item) => item?.length === 2 && typeof item[0] === 'number');
    if (!paired) return [{ name, items: value }];
    return [{ name: name || 'value', keys: value.map(([key]) => key), items: value.map(([, item]) => item) }];
  }
  const keys = Object.keys(value);
  if (keys.length > 0 && keys.every((key) => /^\d[\d\s:./TZ+-]*$/.test(key))) {
    return [{ name: name || 'value', keys, items: Object.values(value) }];
  }
  return Object.entries(value).flatMap(([key, item]) => listsIn(item, key, depth + 1));
}

/** Lists as columns, side by side. Keys make a first column without a name. */
function joined(lists: readonly List[]): unknown[][] {
  const rows = new Map<unknown, unknown[]>();
  lists.forEach(({ keys, items }, column) => {
    const seen = new Map<unknown, number>();
    items.forEach((item, i) => {
      // A key that comes twice makes two rows, so that the reader sees any conflict.
      const key = keys?.[i] ?? i;
      const turn = seen.get(key) ?? 0;
      seen.set(key, turn + 1);
      const row = rows.get(`${turn} ${key}`) ?? [key, ...lists.map(() => '')];
      row[column + 1] = item;
      rows.set(`${turn} ${key}`, row);
    });
  });
  return [['', ...lists.map(({ name }) => name)], ...rows.values()];
}
