import { objectMemo } from '../text/memo';
import { argumentsOf, chainParentOf, childrenOf, type Node, type NodeOf, type Tree } from './ast';
import { BUILTINS, type Builtin } from './builtins';

export type Variable = NodeOf<'variable'>;

interface Frame {
  readonly outer: Frame | undefined;
  /** A function's body runs later than it is written, so it also sees what is bound after it. */
  readonly isDeferred: boolean;
  readonly bindings: Map<string, { readonly variable: Variable; readonly from: number }[]>;
  /** Whether Pebble or `$eval` may bind more. */
  isOpen: boolean;
}

const NO_BINDINGS: readonly Variable[] = [];

/** Which binding each variable refers to. */
export class Scopes {
  /** Of each variable that is read, and of each name, where one could be. */
  private readonly frames = new Map<Node, Frame>();
  private readonly boundNames = new Set<string>();
  private readonly resolved = new Map<Node, readonly Variable[]>();
  /** Every variable that is read, `$` and `$$` aside. */
  readonly references: Variable[] = [];

  static readonly of = objectMemo((tree: Tree) => new Scopes(tree));

  private constructor(tree: Tree) {
    this.visit(tree.root, newFrame(undefined, false));
  }

  /** The bindings that a reference may see, from the innermost frame that has any. */
  bindingsOf(reference: Node): readonly Variable[] {
    if (reference.kind !== 'variable' || !this.boundNames.has(reference.name)) return NO_BINDINGS;
    let found = this.resolved.get(reference);
    if (!found) {
      found = this.visibleFrom(reference, reference.name).find((matching) => matching.length > 0) ?? NO_BINDINGS;
      this.resolved.set(reference, found);
    }
    return found;
  }

  /** The innermost first. */
  bindingsVisibleFrom(reference: Node): Variable[] {
    return this.visibleFrom(reference).flat();
  }

  /** Whether nothing can give a reference a value. */
  isUnbound(reference: Variable): boolean {
    if (!this.frames.has(reference) || BUILTINS.has(reference.name) || this.bindingsOf(reference).length > 0)
      return false;
    for (let frame = this.frames.get(reference); frame; frame = frame.outer) if (frame.isOpen) return false;
    return true;
  }

  /** The built-in that a node names, unless a variable hides it. */
  builtinOf(node: Node): Builtin | undefined {
    const builtin = node.kind === 'variable' ? BUILTINS.get(node.name) : undefined;
    return builtin && this.bindingsOf(node).length === 0 ? builtin : undefined;
  }

  /** The expression that a reference stands for, if one `:=` gives it its value. */
  valueOf(reference: Node): Node | undefined {
    const [binding, another] = this.bindingsOf(reference);
    return binding?.parent?.kind === 'bind' && !another ? binding.parent.value : undefined;
  }

  /** Whether a call leaves an argument to its context. `$eval` can read it in any case. */
  takesContext(call: NodeOf<'call'>): boolean {
    const builtin = this.builtinOf(call.callee);
    return builtin?.name === 'eval' || (builtin?.takesContext === true && argumentsOf(call).length < builtin.required);
  }

  /** By frame. With a name, only the bindings of that name. */
  private visibleFrom(reference: Node, name?: string): Variable[][] {
    const byFrame: Variable[][] = [];
    let seesLater = false;
    for (let frame = this.frames.get(reference); frame; frame = frame.outer) {
      const visible: Variable[] = [];
      for (const same of name === undefined ? frame.bindings.values() : [frame.bindings.get(name) ?? []])
        for (const { variable, from } of same) if (seesLater || from <= reference.start) visible.push(variable);
      byFrame.push(visible);
      seesLater ||= frame.isDeferred;
    }
    return byFrame;
  }

  private visit(node: Node, outer: Frame): void {
    // `@` and `#` bind for the rest of their chain of steps.
    const startsChain = (node.kind === 'path' || 'subject' in node) && !chainParentOf(node);
    const isDeferred = node.kind === 'lambda' || node.kind === 'transform';
    const frame =
      isDeferred || node.kind === 'block' || (startsChain && bindsInChain(node)) ? newFrame(outer, isDeferred) : outer;
    switch (node.kind) {
      case 'variable':
        if (node.name === '' || node.name === '$') return;
        this.references.push(node);
        this.frames.set(node, frame);
        return;
      case 'name':
        this.frames.set(node, frame);
        return;
      case 'bind':
        this.bind(frame, node.variable, node.end);
        return this.visit(node.value, frame);
      case 'focus':
      case 'position':
        this.bind(frame, node.variable, node.end);
        return this.visit(node.subject, frame);
      case 'lambda':
        for (const parameter of node.parameters) this.bind(frame, parameter, node.start);
        return this.visit(node.body, frame);
      case 'block':
        frame.isOpen = node.expressions.slice(0, -1).some(mayBind);
    }
    for (const child of childrenOf(node)) this.visit(child, frame);
  }

  private bind(frame: Frame, variable: Node, from: number): void {
    if (variable.kind === 'variable') {
      if (!frame.bindings.get(variable.name)?.push({ variable, from }))
        frame.bindings.set(variable.name, [{ variable, from }]);
      this.boundNames.add(variable.name);
    } else frame.isOpen ||= variable.kind === 'hole';
  }
}

function newFrame(outer: Frame | undefined, isDeferred: boolean): Frame {
  return { outer, isDeferred, bindings: new Map(), isOpen: false };
}

function bindsInChain(node: Node): boolean {
  if (node.kind === 'focus' || node.kind === 'position') return true;
  return node.kind === 'path' ? node.steps.some(bindsInChain) : 'subject' in node && bindsInChain(node.subject);
}

function mayBind(statement: Node): boolean {
  if (statement.kind !== 'call') return statement.kind === 'hole';
  return statement.callee.kind === 'variable' && statement.callee.name === 'eval';
}
