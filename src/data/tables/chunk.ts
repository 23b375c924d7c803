/** Characters. A cell has fewer, as a rule. */
export const SHORT = 64;

/** A stretch of text with its character codes, which are twice as quick to read from an array. */
export class Chunk {
  text = '';
  /** They end with a 0. */
  codes = new Uint16Array(SHORT);

  hold(text: string): this {
    this.text = text;
    if (this.codes.length <= text.length) this.codes = new Uint16Array(2 * text.length);
    const { codes } = this;
    // For a single cell, a loop is quicker than the call.
    if (text.length < SHORT) for (let i = 0; i < text.length; i++) codes[i] = text.charCodeAt(i);
    else Buffer.from(codes.buffer).write(text, 'utf16le');
    codes[text.length] = 0;
    return this;
  }
}
