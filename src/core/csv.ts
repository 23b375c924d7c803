/** A user's text as a CSV cell. The apostrophe keeps a spreadsheet from running anything but a number as a formula. */
export function csvCell(text: string): string {
  const safe = text.replace(/^(?![+-][\d,.]+%?$)(?:\s*[=+\-@]|[\t\r])/, "'$&");
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
