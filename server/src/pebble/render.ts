import { printJson } from '../data/print';
import { mapOf, type Value, type ValueMap } from '../data/value';
import { countLeading, span, textOf, type Span } from '../text/span';
import type { ExpressionOf, Statement, Template } from './ast';
import { LibraryNeeded, PebbleError } from './errors';
import { bindArguments, evaluate, truthIn, wrapping, type Scope } from './evaluate';
import { javaString, MapEntry } from './java';
import type { Environment } from './library/builtin';
import { concatenate } from './operators';
import { parseTemplate, RAW_BLOCK } from './parse';
import { placeholdersIn, requireKnown } from './placeholders';

const MAX_NESTING = 50;

/** A frozen value is a payload, which is large and is printed again on every keystroke. */
const printedPayloads = new WeakMap<object, string>();

/** A stretch of rendered text and the part of the template that it came from. */
interface Piece extends Span {
  readonly origin: Span;
  readonly isPrinted: boolean;
}

export class Rendered {
  constructor(
    readonly text: string,
    private readonly pieces: readonly Piece[],
  ) {}

  /** Where a range of the text came from. Printed text comes from the whole `{{ }}`. */
  toTemplate({ start, end }: Span): Span | undefined {
    const first = this.pieces[countLeading(this.pieces, (piece) => piece.end <= start)];
    const last = this.pieces[countLeading(this.pieces, (piece) => piece.end < end)];
    if (!first || !last) return undefined;
    return span(
      first.origin.start + (first.isPrinted ? 0 : start - first.start),
      last.origin.end - (last.isPrinted ? 0 : last.end - end),
    );
  }

  /** Each `{{ }}` with what it printed. */
  get prints(): { origin: Span; text: string }[] {
    return this.pieces.flatMap((piece) =>
      piece.isPrinted ? [{ origin: piece.origin, text: textOf(this.text, piece) }] : [],
    );
  }
}

/** Throws `PebbleError` where Kestra would fail, and `NotSimulated` where the result cannot be known. */
export async function render(template: Template, environment: Environment): Promise<Rendered> {
  // A new start gets the same random numbers, so that pinned values do not depend on what was loaded before.
  const drawn: number[] = [];
  for (;;) {
    let draws = 0;
    const random = (): number => (drawn[draws++] ??= environment.random());
    try {
      return new Renderer(template, { ...environment, random }, [], 0).render();
    } catch (error) {
      if (!(error instanceof LibraryNeeded)) throw error;
      await error.load();
    }
  }
}

/** What `{{ value }}` prints. */
export function printed(value: Value): string {
  if (Array.isArray(value) || (value instanceof Map && !(value instanceof MapEntry))) {
    const text = printedPayloads.get(value) ?? printJson(value, { dropNulls: true });
    if (Object.isFrozen(value)) printedPayloads.set(value, text);
    return text;
  }
  return value === null ? '' : javaString(value);
}

function printedByJava(value: Value): string {
  return concatenate([value]);
}

class Renderer implements Scope {
  private text = '';
  private readonly pieces: Piece[] = [];

  constructor(
    private readonly template: Template,
    readonly environment: Environment,
    /** What `set` and `for` have bound, innermost last. */
    private readonly locals: ValueMap[],
    private readonly nesting: number,
    private readonly print = printed,
  ) {
    if (nesting > MAX_NESTING)
      throw new PebbleError(`Macros or \`render()\` nest more than ${MAX_NESTING} levels deep`);
    if (locals.length === 0) locals.push(new Map());
  }

  render(): Rendered {
    const [problem] = this.template.problems;
    if (problem) throw Object.assign(new PebbleError(problem.message), { span: problem.span });
    this.run(this.template.body);
    // Kestra strips `raw` markers from the result too, even those that came with the data.
    const text = this.text.includes('endraw') ? this.text.replace(RAW_BLOCK, '$2') : this.text;
    return new Rendered(text, text === this.text ? this.pieces : []);
  }

  variable(name: string): Value | undefined {
    return (this.locals.findLast((frame) => frame.has(name)) ?? this.environment.variables).get(name);
  }

  callMacro(call: ExpressionOf<'call'>): string | undefined {
    const macro = this.template.body.find((part) => part.kind === 'macro' && part.name.text === call.name.text);
    if (macro?.kind !== 'macro') return undefined;
    const frame = bindArguments(
      call,
      macro.parameters.map(({ name }) => name.text),
      this,
    );
    for (const { name, fallback } of macro.parameters) {
      if (!frame.has(name.text)) frame.set(name.text, fallback ? evaluate(fallback, this) : null);
    }
    // A macro sees its parameters and nothing else, and prints lists and maps in Java's form.
    const environment = { ...this.environment, variables: new Map() };
    return new Renderer(this.template, environment, [frame], this.nesting + 1, printedByJava).run(macro.body);
  }

  renderBody(body: readonly Statement[]): string {
    return new Renderer(this.template, this.environment, this.locals, this.nesting).run(body);
  }

  renderBlock(name: string): string {
    const { template, environment, locals, nesting } = this;
    // As in a macro, lists and maps print in Java's form.
    return new Renderer(template, environment, locals, nesting + 1, printedByJava).run(template.blocks.get(name) ?? []);
  }

  renderSource(source: string): string {
    const template = parseTemplate(source, this.environment.version);
    try {
      return new Renderer(
        template,
        this.environment,
        [new Map(this.locals.flatMap((frame) => [...frame]))],
        this.nesting + 1,
      ).render().text;
    } catch (error) {
      if (!(error instanceof PebbleError)) throw error;
      // Kestra reports it as a failure of `render`, so its place in the other template and its kind are lost.
      throw new PebbleError(error.message, { cause: error.cause });
    }
  }

  private run(body: readonly Statement[]): string {
    for (const statement of body) {
      if (statement.kind === 'text') {
        this.write(textOf(this.template.source, statement), statement);
      } else if (statement.kind === 'print') {
        this.write(this.print(evaluate(statement.value, this)), statement);
      } else if (statement.kind === 'set') {
        const { text: name } = statement.name;
        (this.locals.findLast((frame) => frame.has(name)) ?? this.locals.at(-1))?.set(
          name,
          evaluate(statement.value, this),
        );
      } else if (statement.kind === 'if') {
        const taken = statement.branches.find(
          ({ test }) =>
            !test ||
            wrapping('Wrong operand(s) type in conditional expression', () => truthIn(evaluate(test, this), this)),
        );
        this.run(taken?.body ?? []);
      } else if (statement.kind === 'for') {
        this.loop(statement);
      }
    }
    return this.text;
  }

  private loop({ name, items, body, otherwise }: Extract<Statement, { kind: 'for' }>): void {
    const source = evaluate(items, this);
    if (source === null) return;
    const list = source instanceof Map ? [...source].map(([key, value]) => new MapEntry(key, value)) : source;
    if (!Array.isArray(list)) {
      requireKnown(placeholdersIn(list));
      throw Object.assign(new PebbleError(`Not an iterable object. Value = [${javaString(list)}]`), { span: items });
    }
    if (list.length === 0) this.run(otherwise);
    const frame: ValueMap = new Map();
    this.locals.push(frame);
    list.forEach((item, index) => {
      const revindex = list.length - index - 1;
      frame.set('loop', mapOf({ last: revindex === 0, length: list.length, index, revindex, first: index === 0 }));
      frame.set(name.text, item);
      this.run(body);
    });
    this.locals.pop();
  }

  private write(text: string, origin: Statement): void {
    const start = this.text.length;
    this.text += text;
    this.pieces.push({
      start,
      end: this.text.length,
      origin: span(origin.start, origin.end),
      isPrinted: origin.kind === 'print',
    });
  }
}
