import { union, within, without } from '../../shape/combine';
import { absentIn, booleanIn, literalIn, stringIn, unknownIn } from '../../shape/make';
import type { Shape } from '../../shape/shape';
import { UNSEEN, type Worlds } from '../../shape/worlds';
import { argumentsOf, childrenOf, headOf, type Node, type NodeOf, type Tree } from '../ast';
import { PRINTED } from '../lexer';
import { Scopes } from '../scopes';
import { apply, functionIn, inferCall, inferChaining } from './calls';
import { inferArray, inferGrouping } from './constructors';
import { asFilterInput } from './filters';
import { narrow } from './narrowing';
import { amongKeys, negate, operate } from './operators';
import { inferChain } from './paths';
import { bindIn, boundValue, contextAt, inNewFrame, variableAt, type Place } from './place';
import { descendants, itemsIn, single, wildcard } from './sequences';
import { truthOf, truthyPart } from './truth';

/** Past this many nodes visited, counting each call of a function anew, the expression counts as unknown. */
const BUDGET = 10_000;

/** The types in one expression. */
export interface Typing {
  readonly result: Shape;
  readonly input: Shape;
  /** Over all the times that a node is evaluated. Absent if it never is, or if the budget ran out. */
  typeOf(node: Node): Shape | undefined;
  /** What a name at a node is looked up in. */
  contextOf(node: Node): Shape | undefined;
}

class OverBudget extends Error {}

/** The last two: for the fixtures, and for the payloads that a rule makes up. */
const remembered = new WeakMap<Tree, { task: string; typing: Typing }[]>();

/** `task` is noted on the keys that the expression builds. The tree may have syntax errors. */
export function inferTypes(tree: Tree, input: Shape, task: string): Typing {
  const known = remembered.get(tree) ?? [];
  const same = known.find((one) => one.typing.input === input && one.task === task);
  if (same) return same.typing;
  const typing = new Inference(tree, task).run(input);
  remembered.set(tree, [{ task, typing }, ...known.slice(0, 1)]);
  return typing;
}

export class Inference {
  readonly scopes: Scopes;
  readonly usesParent: boolean;
  /** The functions that are being typed, outermost first. */
  readonly running: Node[] = [];
  private readonly visits = new Map<Node, { types: Shape[]; places: Place[] }>();
  private spent = 0;

  constructor(
    private readonly tree: Tree,
    readonly task: string,
  ) {
    this.scopes = Scopes.of(tree);
    this.usesParent = tree.nodes.some(({ kind }) => kind === 'parent');
  }

  run(input: Shape): Typing {
    const { visits } = this;
    const frame = { outer: undefined, variables: new Map([['$', input]]) };
    let result: Shape;
    try {
      result = this.infer(this.tree.root, {
        context: { value: input, isWrapped: true },
        frame,
        live: input.worlds,
        narrowed: new Map(),
      });
      this.typeUncalledFunctions();
    } catch (error) {
      // Types that nest without end overflow the stack before they spend the budget.
      if (!(error instanceof OverBudget || error instanceof RangeError)) throw error;
      visits.clear();
      result = unknownIn(input.worlds);
    }
    return {
      result: this.tree.isSound ? result : unknownIn(input.worlds),
      input,
      typeOf: (node) => {
        const types = visits.get(node)?.types;
        if (types && types.length > 1) types.splice(0, Infinity, union(...types));
        return types?.[0];
      },
      contextOf: (node) => {
        const places = visits.get(node)?.places;
        return places && union(...places.map(contextAt));
      },
    };
  }

  readonly infer = (node: Node, place: Place): Shape => this.note(node, place, this.compute(node, place));

  note(node: Node, place: Place, type: Shape): Shape {
    if (++this.spent > BUDGET) throw new OverBudget();
    const visit = this.visits.get(node);
    visit?.types.push(type);
    visit?.places.push(place);
    if (!visit) this.visits.set(node, { types: [type], places: [place] });
    return type;
  }

  /** A function that is being written has no caller yet, but completion should work in it. */
  private typeUncalledFunctions(): void {
    for (const node of this.tree.nodes.toReversed()) {
      const value = node.kind === 'lambda' && !this.visits.has(node.body) ? this.visits.get(node)?.types[0] : undefined;
      if (value && node.kind === 'lambda')
        apply(value, { args: node.parameters.map(() => unknownIn(UNSEEN)), live: UNSEEN, isCallback: false }, this);
    }
  }

  private compute(node: Node, place: Place): Shape {
    const { live } = place;
    const { infer } = this;
    switch (node.kind) {
      case 'missing':
      case 'hole':
      case 'placeholder':
        return unknownIn(live);
      case 'string':
        return node.value.includes(PRINTED) ? stringIn(live) : literalIn(live, node.value);
      case 'literal':
        return literalIn(live, node.value);
      case 'template':
        for (const part of childrenOf(node)) infer(part, place);
        return stringIn(live);
      case 'regex':
        return functionIn(live, { kind: 'regex' });
      case 'lambda':
        return functionIn(live, { kind: 'lambda', node, place });
      case 'transform':
        return functionIn(live, { kind: 'transform', node, place });
      case 'variable':
        return this.variable(node, place);
      case 'wildcard':
        return wildcard(contextAt(place));
      case 'descendants':
        return descendants(contextAt(place));
      case 'parent':
        return place.context.parent ? within(place.context.parent.value, live) : unknownIn(live);
      case 'array':
        return inferArray(node.items, place, infer);
      case 'object': {
        const context = contextAt(place);
        return inferGrouping(
          node.pairs,
          place.context.isWrapped || !context.array ? single(context) : itemsIn(asFilterInput(context)),
          place,
          infer,
          this.task,
        );
      }
      case 'block':
        return this.block(node, place);
      case 'bind':
        return this.bind(node, place);
      case 'negation': {
        const operand = infer(node.operand, place);
        // The engine folds the sign into a number, before the filters on it.
        const isFolded = 'subject' in node.operand && headOf(node.operand).kind === 'literal';
        return isFolded ? unknownIn(operand.worlds) : negate(operand);
      }
      case 'condition': {
        const [yes, no] = this.branches(node.test, infer(node.test, place), place);
        return union(infer(node.then, yes), node.otherwise ? infer(node.otherwise, no) : absentIn(no.live));
      }
      case 'binary':
        return this.binary(node, place);
      case 'call':
        return inferCall(node, place, this);
      default:
        return inferChain(node, place, this);
    }
  }

  private variable(node: NodeOf<'variable'>, place: Place): Shape {
    if (node.name === '') return contextAt(place);
    const builtin = this.scopes.builtinOf(node);
    // An unbound variable has a diagnostic of its own, so nothing more is made of it.
    return (
      variableAt(place, node.name) ??
      (builtin ? functionIn(place.live, { kind: 'builtin', builtin }) : unknownIn(place.live))
    );
  }

  private block({ expressions }: NodeOf<'block'>, outer: Place): Shape {
    let place = inNewFrame(outer);
    let result = absentIn(outer.live);
    for (const expression of expressions) {
      result = this.infer(expression, place);
      // The rest runs only on the payloads that `$assert` and `$error` let through.
      const asserted =
        expression.kind === 'call' && this.scopes.builtinOf(expression.callee)?.name === 'assert'
          ? argumentsOf(expression)[0]
          : undefined;
      place = { ...(asserted ? narrow(asserted, true, place, this.scopes) : place), live: result.worlds };
    }
    return result;
  }

  private bind(node: NodeOf<'bind'>, place: Place): Shape {
    const value = this.infer(node.value, place);
    const { variable, parent } = node;
    if (variable.kind !== 'variable') return value;
    // A binding inside a condition or a step may not be made, or be made many times.
    const isCertain =
      parent === undefined || parent.kind === 'block' || parent.kind === 'lambda' || parent.kind === 'bind';
    const bound = isCertain ? value : union(value, unknownIn(boundValue(place.frame, '$')?.worlds ?? place.live));
    this.note(variable, place, bindIn(place, variable.name, bound));
    return value;
  }

  /** Where a test is true, and where it is not. */
  private branches(test: Node, type: Shape, place: Place): [Place, Place] {
    const { yes, no } = truthOf(type);
    const taking = (holds: boolean, worlds: Worlds): Place => ({
      ...narrow(test, holds, place, this.scopes),
      live: worlds | (place.live & UNSEEN),
    });
    return [taking(true, yes), taking(false, no)];
  }

  private binary({ operator, left, right }: NodeOf<'binary'>, place: Place): Shape {
    const { infer } = this;
    if (operator === '~>') {
      let call = right;
      while ('subject' in call && call.kind !== 'sort') call = call.subject;
      if (call.kind !== 'call' || argumentsOf(call)[0] !== left)
        return inferChaining(infer(left, place), infer(right, place), this);
      // The engine ignores a filter after such a call, and applies `[]` in a way of its own.
      const result = infer(right, place);
      return call === right && left.kind !== 'keep-array' ? result : unknownIn(place.live);
    }
    const first = infer(left, place);
    if (operator === 'and' || operator === 'or') {
      const { yes, no } = truthOf(first);
      const second = truthOf(infer(right, this.branches(left, first, place)[operator === 'and' ? 0 : 1]));
      return operator === 'and' ? booleanIn(second.yes, no | second.no) : booleanIn(yes | second.yes, second.no);
    }
    if (operator === '??' || operator === '?:') {
      const lacking = operator === '??' ? first.absent | first.unknown : truthOf(first).no;
      const fallback = infer(right, { ...place, live: lacking | (place.live & UNSEEN) });
      return union(operator === '??' ? without(first, 'absent') : truthyPart(first), fallback);
    }
    const result = operate(operator, first, infer(right, place));
    const isKeys = operator === 'in' && right.kind === 'call' && this.scopes.builtinOf(right.callee)?.name === 'keys';
    const [holder] = isKeys ? argumentsOf(right) : [];
    return holder ? amongKeys(first, infer(holder, place), result) : result;
  }
}
