/** Finds the place before a loop where a value can be bound once, and writes the binding. */
import { indentationAt, lineStart } from '../../text/lines';
import { covers, insert, replace, textOf, type Edit, type Span } from '../../text/span';
import { ancestorsOf, chainParentOf, headOf, subtree, type Node, type Tree } from '../ast';
import { BUILTINS } from '../builtins';
import { DROPPED } from '../lexer';
import { Scopes } from '../scopes';
import { readsContext } from './contextUse';
import { reachOf, type Scan } from './scans';

/** With these, it matters how often and where something is evaluated. */
const UNMOVABLE = new Set(['random', 'shuffle', 'eval', 'error', 'assert']);

export class Hoister {
  readonly scopes: Scopes;
  /** The names that fixes have made up, each with its value. Several fixes can be applied at once. */
  private readonly made = new Map<string, string>();

  /** `text` is the expression as it is written, with Pebble's tags. */
  constructor(
    readonly tree: Tree,
    readonly text: string,
  ) {
    this.scopes = Scopes.of(tree);
  }

  /** The expression before which a binding is outside the loop, and can be seen from the site. */
  anchorOf({ site, loop }: Scan): Node | undefined {
    const whole = reachOf(loop);
    // A function that the loop calls can be written anywhere.
    const anchor = covers(whole, site)
      ? whole
      : ancestorsOf(site).findLast((above) => above.kind === 'lambda' && !covers(above, whole));
    const usesEval = this.scopes.references.some(({ name }) => name === 'eval');
    return this.tree.isSound && !usesEval ? anchor : undefined;
  }

  /** Whether an expression has the same value before the anchor as where it is. */
  canMove(expression: Node, anchor: Node): boolean {
    if (!this.isRepeatable(expression) || textOf(this.tree.source, expression).includes(DROPPED)) return false;
    if (this.readsContext(expression) && !hasContextOf(expression, anchor)) return false;
    return subtree(expression).every((node) => {
      if (node.kind === 'bind') return node !== expression && node.parent?.kind === 'block';
      const bindings = this.scopes.bindingsOf(node);
      if (bindings.every((binding) => covers(expression, binding))) return true;
      const [binding, another] = bindings;
      const end = binding?.parent?.kind === 'bind' ? binding.parent.end : binding?.end;
      return !another && end !== undefined && end <= anchor.start;
    });
  }

  /** Whether to evaluate it once more, or once less, changes nothing else. */
  isRepeatable(expression: Node): boolean {
    const nodes = subtree(expression);
    const callsOwn = nodes.some((node) => node.kind === 'call' && !this.scopes.builtinOf(node.callee));
    const reached = callsOwn ? this.tree.nodes : nodes;
    return !reached.some((node) => node.kind === 'parent' || UNMOVABLE.has(this.scopes.builtinOf(node)?.name ?? ''));
  }

  readsContext(expression: Node): boolean {
    return readsContext(expression, this.tree, this.scopes);
  }

  /** A variable's name from some words, which nothing else has. */
  nameFor(words: readonly string[], value: string): string {
    const parts = words.flatMap((word) => word.match(/[A-Za-z][A-Za-z0-9]*/g) ?? []);
    const stem = parts.map((part, index) => (index > 0 ? part.charAt(0).toUpperCase() + part.slice(1) : part)).join('');
    for (let number = 1; ; number++) {
      const name = (stem || 'shared') + (number > 1 ? number : '');
      const isTaken =
        BUILTINS.has(name) || this.tree.nodes.some((node) => node.kind === 'variable' && node.name === name);
      if (isTaken || (this.made.get(name) ?? value) !== value) continue;
      this.made.set(name, value);
      return `$${name}`;
    }
  }

  /** Binds a value before the anchor, in the nearest block that has the same context or else in a new one. */
  bind(name: string, value: string, anchor: Node, uses: Edit, readsContext: boolean): Edit[] | undefined {
    const { text } = this;
    let statement = anchor;
    for (let above = anchor.parent; above && above.kind !== 'block'; above = above.parent) {
      const isPlain = above.kind === 'bind' || (above.kind === 'object' && !readsContext);
      if (!(isPlain || isAlwaysEvaluated(statement)) || (above.kind === 'object' && readsContext)) break;
      if (subtree(above).some((node) => node.kind === 'bind' && node.end <= anchor.start)) break;
      statement = above;
    }
    const margin = indentationAt(text, statement.start);
    const startsLine = lineStart(text, statement.start) + margin.length === statement.start;
    const binding = `${name} := ${value};`;
    if (statement.parent?.kind === 'block')
      return [
        insert(statement.start, binding + (startsLine && text.trim().includes('\n') ? `\n${margin}` : ' ')),
        uses,
      ];

    // New parentheses would hide a binding, a parent, or the brackets that keep a list apart.
    const cannotWrap =
      (statement.parent !== undefined && statement.parent.kind === 'array' && headOf(statement).kind === 'array') ||
      subtree(statement).some(
        (node) =>
          (node.kind === 'bind' && node.parent?.kind !== 'block') || (node.kind === 'parent' && statement.parent),
      );
    if (cannotWrap) return undefined;
    if (!startsLine || !textOf(text, statement).includes('\n'))
      return [insert(statement.start, `( ${binding} `), uses, insert(statement.end, ' )')];
    const indents = this.tree.tokens.flatMap((token) => {
      const isBreak = token.kind === 'space' && textOf(text, token).includes('\n');
      return isBreak && covers(statement, token) && !covers(uses, token) ? [insert(token.end, '  ')] : [];
    });
    return [
      insert(statement.start, `(\n${margin}  ${binding}\n${margin}  `),
      ...indents,
      uses,
      insert(statement.end, `\n${margin})`),
    ];
  }

  textOf(range: Span): string {
    return textOf(this.text, range);
  }

  move(expression: Node, anchor: Node, words: readonly string[]): { name: string; edits: Edit[] } | undefined {
    const value = this.textOf(expression);
    const name = this.nameFor(words, value);
    const edits = this.bind(name, value, anchor, replace(expression, name), this.readsContext(expression));
    return edits && { name, edits };
  }
}

/** Whether a node is evaluated whenever its parent is, once, and in the same context or that of a constructor's value. */
export function isAlwaysEvaluated(node: Node): boolean {
  const { parent } = node;
  switch (parent?.kind) {
    case 'binary':
      return parent.left === node || !['and', 'or', '??', '?:'].includes(parent.operator);
    case 'condition':
      return parent.test === node;
    case 'object':
      return parent.pairs.some(({ key, value }) => value === node && key.kind === 'string');
    case 'call':
      return !chainParentOf(parent) && reachOf(parent) === parent;
    case 'array':
      return !chainParentOf(parent);
    case 'block':
    case 'bind':
    case 'negation':
      return true;
    default:
      return false;
  }
}

/** Whether a node has the very context of an expression around it. */
export function hasContextOf(node: Node, outer: Node): boolean {
  if (node === outer) return true;
  const { parent } = node;
  if (!parent || parent.kind === 'object' || parent.kind === 'transform') return false;
  const isLink = parent.kind === 'path' || 'subject' in parent;
  return (!isLink || parent.start === node.start) && hasContextOf(parent, outer);
}
