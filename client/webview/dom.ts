/** Builds elements. A string always becomes a text node, so nothing that a payload holds can be markup. */

export type Child = Node | string | false | undefined;
type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) made.setAttribute(name, String(value));
  return fill(made, children);
}

export function fill<Parent extends Element>(parent: Parent, children: readonly Child[]): Parent {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
  return parent;
}

/** Replaces what a part of the page holds. If the focus was in there, it goes to the control that takes that place. */
export function redraw(parent: HTMLElement, children: readonly Child[]): void {
  const controls = (): HTMLElement[] => [...parent.querySelectorAll<HTMLElement>('button, summary')];
  const focused = controls().findIndex((control) => control === document.activeElement);
  fill(parent, children);
  if (focused >= 0 && document.hasFocus()) (controls()[focused] ?? parent).focus();
}

export function button(
  kind: 'link' | 'primary' | 'secondary',
  act: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const made = element('button', { type: 'button', class: kind }, ...children);
  made.addEventListener('click', act);
  return made;
}

/** Text in which backticks enclose code. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element('code', {}, part) : part));
}

/** A piece of a bar. The content policy allows no `style` attribute, but it does allow this. */
export function sized(kind: string, side: 'width' | 'height', share: number): HTMLElement {
  const made = element('span', { class: share > 0 ? kind : `${kind} none` });
  made.style[side] = `${share * 100}%`;
  return made;
}

export function isPlain({ altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return !altKey && !ctrlKey && !metaKey;
}
