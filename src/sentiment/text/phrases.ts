interface Node<Value> {
  value?: Value;
  next?: Map<string, Node<Value>>;
}

export interface Match<Value> {
  readonly value: Value;
  /** In words. */
  readonly length: number;
}

/** A table whose keys are one or more words. */
export class Phrases<Value> {
  readonly #root: Node<Value> = {};

  set(words: readonly string[], value: Value): void {
    let node = this.#root;
    for (const word of words) {
      node.next ??= new Map();
      const child = node.next.get(word) ?? {};
      node.next.set(word, child);
      node = child;
    }
    node.value = value;
  }

  /** The longest phrase that starts at `start`. */
  match(words: ArrayLike<string>, start: number): Match<Value> | undefined {
    let longest: Match<Value> | undefined;
    let node = this.#root.next?.get(words[start]);
    for (let length = 1; node; node = node.next?.get(words[start + length++])) {
      if (node.value !== undefined) longest = { value: node.value, length };
    }
    return longest;
  }
}

/**
 * The phrases of a list with commas between them. `a|b` is either word, an empty choice is no word, and a star adds a
 * regular word's other forms: `the| pump*` is "pump", "the pumps", "pumping" and so on.
 */
export function phrasesIn(patterns: string): string[][] {
  return patterns.split(',').flatMap((pattern) =>
    pattern
      .trim()
      .split(/\s+/)
      .map((slot) => slot.split('|').flatMap(formsOf))
      .reduce<string[][]>(
        (starts, choices) => starts.flatMap((start) => choices.map((word) => (word ? [...start, word] : start))),
        [[]],
      ),
  );
}

function formsOf(choice: string): string[] {
  if (!choice.endsWith('*')) return [choice];
  const word = choice.slice(0, -1);
  if (/[^aeiou]y$/.test(word)) return [word, `${word.slice(0, -1)}ies`, `${word.slice(0, -1)}ied`, `${word}ing`];
  const stem = /^[^aeiou]+[aeiou][bdgmnpt]$/.test(word) ? word + word.at(-1) : word.replace(/e$/, '');
  return [word, /(?:s|sh|ch)$/.test(word) ? `${word}es` : `${word}s`, `${stem}ed`, `${stem}ing`, `${stem}in`];
}
