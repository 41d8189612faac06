/** Builds Markdown in which the user's text stays text. */

export function plain(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replace(/\s+/g, ' ');
}

export function codeBlock(text: string, language = 'text'): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** The first lines of a text, with a note on what is left out. */
export function excerpt(text: string, maxLines = 40): string {
  const lines = text.slice(0, 200 * maxLines).split('\n');
  const shown = lines.slice(0, maxLines).join('\n');
  return shown.length < text.length ? `${shown.toWellFormed()}\n…` : text;
}

/** For an editor that shows no Markdown. It undoes what the functions here do, and bold type. */
export function withoutMarkup(markdown: string): string {
  return markdown.replace(
    /^(`{3,})\w*\n([^]*?)\n\1$|\\(.)|\*\*/gm,
    (_, _fence, code?: string, escaped?: string) => code ?? escaped ?? '',
  );
}
