/** Checks assertions as Kestra does: both sides are rendered to text. */
import { tryReadJson } from '../../data/readJson';
import { mapOf, type Value, type ValueMap } from '../../data/value';
import type { StepReport } from '../../flow/run/report';
import type { World } from '../../flow/run/world';
import type { Assertion, Operator } from '../../payloads/scenario';
import { pathOf, soleExpression } from '../../pebble/ast';
import { NotSimulated, PebbleError } from '../../pebble/errors';
import type { Environment } from '../../pebble/library/builtin';
import { parseTemplate } from '../../pebble/parse';
import { printed, render } from '../../pebble/render';
import { textOf } from '../../text/span';
import { abbreviate } from '../../text/words';
import { indented } from '../stepParts';
import { nameOf } from '../steps';
import type { TestFailure } from './result';
import { bodyOf } from './snapshot';

type Comparison = readonly [words: string, holds: (actual: string, expected: string) => boolean];

const COMPARISONS: Record<Exclude<Operator, 'isNull' | 'isNotNull'>, Comparison> = {
  equalTo: ['equal', (actual, expected) => actual === expected],
  notEqualTo: ['not equal', (actual, expected) => actual !== expected],
  contains: ['contain', (actual, expected) => actual.includes(expected)],
  startsWith: ['start with', (actual, expected) => actual.startsWith(expected)],
  endsWith: ['end with', (actual, expected) => actual.endsWith(expected)],
  greaterThan: ['be greater than', (actual, expected) => numberOf(actual) > numberOf(expected)],
  greaterThanOrEqualTo: ['be at least', (actual, expected) => numberOf(actual) >= numberOf(expected)],
  lessThan: ['be less than', (actual, expected) => numberOf(actual) < numberOf(expected)],
  lessThanOrEqualTo: ['be at most', (actual, expected) => numberOf(actual) <= numberOf(expected)],
  in: ['be one of', (actual, expected) => listOf(expected).includes(actual)],
  notIn: ['be none of', (actual, expected) => !listOf(expected).includes(actual)],
};

/** A side of an assertion is not what its operator takes. */
class WrongOperand extends Error {}

/** Checks assertions against a run that has ended. */
export class Asserter {
  private readonly environment: Environment;

  constructor(
    world: World,
    steps: readonly StepReport[],
    /** In Kestra's own tests a value is always text, and so never null. */
    private readonly knowsNull: boolean,
  ) {
    const environment = world.environment(undefined, true);
    this.environment = { ...environment, variables: new Map(environment.variables).set('requests', requestsOf(steps)) };
  }

  async failuresOf(assertion: Assertion): Promise<TestFailure[]> {
    const source = printed(assertion.value);
    const step = assertion.taskId ?? this.pathsIn(assertion).find(isOfTask)?.[1];
    const failures: TestFailure[] = [];
    try {
      const actual = await this.text(source);
      for (const [operator, operand] of assertion.operands) {
        const expected = await this.text(printed(operand));
        const wish = await this.unmet(operator, source, actual, expected);
        if (wish === undefined) continue;
        const usual = `Expected ${quoted(source)} to ${wish}, but it is ${quoted(actual)}.`;
        const own = [assertion.description, assertion.errorMessage].filter((part) => part !== undefined);
        const words = await Promise.all(own.map((part) => this.text(part)));
        const message = [...words.map((part) => part.trim().replace(/\.?$/, '.')), usual].join(' ');
        const sides = operator === 'equalTo' ? sidesOf(expected, actual) : {};
        failures.push({ kind: 'assertion', message, step, ...sides });
      }
    } catch (error) {
      if (!(error instanceof PebbleError || error instanceof NotSimulated || error instanceof WrongOperand))
        throw error;
      const message = `The assertion on ${quoted(source)} cannot be checked: ${error.message.replace(/\.$/, '')}.`;
      failures.push({ kind: error instanceof NotSimulated ? 'error' : 'assertion', message, step });
    }
    return failures;
  }

  /** Whether it is about how the run or a task ended. */
  readsState(assertion: Assertion): boolean {
    return this.pathsIn(assertion).some(
      (path) => (path[0] === 'execution' || path[0] === 'tasks') && path.at(-1) === 'state',
    );
  }

  /** What the operator wants, if the value is not that. */
  private async unmet(
    operator: Operator,
    source: string,
    actual: string,
    expected: string,
  ): Promise<string | undefined> {
    if (operator !== 'isNull' && operator !== 'isNotNull') {
      const [words, holds] = COMPARISONS[operator];
      return holds(actual, expected) ? undefined : `${words} ${quoted(expected)}`;
    }
    const wantsNull = booleanOf(expected) === (operator === 'isNull');
    if (wantsNull === (actual === '' && this.knowsNull && (await this.isNull(source)))) return undefined;
    if (!wantsNull) return 'be other than null';
    return actual === '' && !this.knowsNull ? 'be null (Kestra renders null as empty text)' : 'be null';
  }

  private async isNull(source: string): Promise<boolean> {
    const expression = soleExpression(parseTemplate(source, this.environment.version));
    return expression !== undefined && (await this.text(`{{ [${textOf(source, expression)}] }}`)) === '[null]';
  }

  private pathsIn({ value }: Assertion): string[][] {
    const { expressions } = parseTemplate(printed(value), this.environment.version);
    return expressions.map(pathOf).filter((path) => path !== undefined);
  }

  private async text(source: string): Promise<string> {
    return (await render(parseTemplate(source, this.environment.version), this.environment)).text;
  }
}

/** The `requests` variable: the last request of each task that made one, with all of them under `all`. */
function requestsOf(steps: readonly StepReport[]): ValueMap {
  const byTask = new Map<string, ValueMap[]>();
  for (const step of steps) {
    if (!step.request) continue;
    const { method, uri, headers, body } = step.request;
    const value = mapOf({ method, uri, headers: mapOf(headers), body: bodyOf(body), text: body });
    const key = nameOf(step);
    if (!byTask.get(key)?.push(value)) byTask.set(key, [value]);
  }
  return new Map([...byTask].map(([key, all]) => [key, new Map<string, Value>(all.at(-1)).set('all', all)]));
}

function isOfTask([root, id]: readonly string[]): boolean {
  return id !== undefined && (root === 'outputs' || root === 'requests' || root === 'tasks');
}

/** Indented for a diff, unless that would hide the difference. */
function sidesOf(expected: string, actual: string): Pick<TestFailure, 'expected' | 'actual'> {
  const [left, right] = [indented(expected), indented(actual)];
  return left === right ? { expected, actual } : { expected: left, actual: right };
}

function numberOf(text: string): number {
  if (/^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*$/i.test(text)) return Number(text);
  throw new WrongOperand(`${quoted(text)} is not a number`);
}

function booleanOf(text: string): boolean {
  if (/^\s*(?:true|false)\s*$/i.test(text)) return /true/i.test(text);
  throw new WrongOperand(`${quoted(text)} is neither true nor false`);
}

function listOf(text: string): string[] {
  const list = tryReadJson(text);
  if (Array.isArray(list)) return list.map(printed);
  throw new WrongOperand(`${quoted(text)} is not a list`);
}

/** With its spaces and line breaks, which can be the whole difference. */
function quoted(text: string): string {
  const shown = text.replaceAll('\n', '\\n');
  return `'${shown.length > 200 ? abbreviate(shown, 200) : shown}'`;
}
