/** What a run prints in place of a value that only the server knows, such as `<secret:SLACK_URL>`. */

const PLACEHOLDER = /<(?:secret|env|global|kestra):[^>]*>/g;

export function placeholder(kind: 'secret' | 'env' | 'global' | 'kestra', key: string): string {
  return `<${kind}:${key}>`;
}

export function holdsPlaceholder(text: string): boolean {
  return text.search(PLACEHOLDER) >= 0;
}

export function withPlaceholdersAs(filling: string, text: string): string {
  return text.replace(PLACEHOLDER, filling);
}
