/** In the status bar and in pick lists, `$(name)` would be an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** In a notification, `[text](command:…)` would be a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}
