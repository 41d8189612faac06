/** What a file holds. It may be too large for memory. */
export interface Content {
  /** In bytes. */
  size(): number;
  chunks(): Iterable<string>;
}

/** Takes the text of a file piece by piece. */
export interface ContentWriter {
  write(text: string): void;
  close(): Content;
}

export function contentOf(text: string): Content {
  return { size: () => Buffer.byteLength(text), chunks: () => [text] };
}
