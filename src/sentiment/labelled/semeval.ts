// The two layouts of SemEval-2014 Task 4 (Pontiki et al.).
import { DomUtils, parseDocument } from 'htmlparser2';
import { InputError } from '../../core/errors.ts';
import type { Entry } from './labels.ts';

const BRACKETS: Record<string, string> = { '-LRB-': '(', '-RRB-': ')' };
const SEGMENT_LABELS = new Map([
  ['-1', 'negative'],
  ['0', 'neutral'],
  ['1', 'positive'],
]);

export function semEvalXml(xml: string, file: string): Entry[] {
  // The parser forgives a file that was cut short.
  if (!xml.trimEnd().endsWith('</sentences>')) {
    throw new InputError(
      `${file} does not end in </sentences>, so it is not a whole SemEval-2014 file. Download it again.`,
    );
  }
  const { getElementsByTagName: all, textContent } = DomUtils;
  return all('sentence', parseDocument(xml, { xmlMode: true })).flatMap((sentence) =>
    all('aspectTerm', sentence).map(({ attribs }) => ({
      text: textContent(all('text', sentence)),
      aspect: attribs.term,
      label: attribs.polarity ?? '',
    })),
  );
}

/** Three lines an example: the sentence with `$T$` in the aspect's place, the aspect, and -1, 0 or 1. */
export function semEvalSegments(content: string, file: string): Entry[] {
  const lines = content
    .replace(/-[LR]RB-/g, (name) => BRACKETS[name])
    .trimEnd()
    .split('\n')
    .map((line) => line.trim());
  return Array.from({ length: Math.ceil(lines.length / 3) }, (_, i) => {
    const [sentence, aspect, number] = lines.slice(3 * i, 3 * i + 3);
    const label = SEGMENT_LABELS.get(number);
    if (!sentence.includes('$T$') || !label) {
      throw new InputError(
        `${file}, line ${3 * i + 1}: an example is three lines: a sentence with $T$, the aspect, and -1, 0 or 1.`,
      );
    }
    return { text: sentence.split('$T$').join(aspect), aspect, label };
  });
}
