export function withoutMark(text: string): string {
  return text.replace(/^\uFEFF/, '');
}
