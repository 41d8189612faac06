import type { Content } from '../../data/content';
import { isNumeric, kindOf, toNumber, valueAt, type Value, type ValueMap } from '../../data/value';
import type { KestraVersion } from '../ast';
import { describeCollection, javaList } from '../collections';
import { PebbleError } from '../errors';
import { isCharacter } from '../java';

/** Internal storage and namespace files. */
export interface StoredFiles {
  /** `undefined` for a namespace file that is not there, or a file that was purged. */
  find(uri: string): Content | undefined;
  open(uri: string): Content;
  read(uri: string): string;
}

/** What a template can reach beyond its variables. */
export interface Environment {
  readonly version: KestraVersion;
  readonly variables: ValueMap;
  readonly now: Date;
  readonly random: () => number;
  readonly files: StoredFiles;
  secret(key: string): string;
  /** `undefined` if the scenario does not say. */
  kv(key: string, namespace?: string): Value | undefined;
  /** Hears that a result may differ from Kestra's. */
  readonly caveat?: (text: string) => void;
  /** Absent where Kestra renders outside a worker. */
  readonly errorLogs?: () => Value[];
}

/** A filter, function or test. */
export interface Builtin {
  /** With none, Pebble takes any arguments. */
  readonly parameters?: readonly string[];
  /** How many of the first parameters must be given. */
  readonly required?: number;
  /** The only version of Kestra that has it. */
  readonly only?: KestraVersion;
  /** What Kestra 2.0 has in its place. */
  readonly successor?: string;
  /** Whether null goes to `apply`. For most filters, null in gives null out. */
  readonly takesNull?: boolean;
  /** Absent if it is not simulated. A function's input is null. */
  readonly apply?: (input: Value, call: Call) => Value;
}

export type Builtins = Readonly<Record<string, Builtin>>;

/** One use of a builtin. */
export class Call {
  constructor(
    readonly name: string,
    /** By parameter name, or by position if the builtin names none. */
    readonly args: ValueMap,
    readonly environment: Environment,
    /** Renders a template with the caller's variables. */
    readonly render: (source: string) => string,
    readonly renderBlock: (name: string) => string,
  ) {}

  /** That of the flow. */
  get ownNamespace(): string {
    return this.asText(valueAt(this.environment.variables, ['flow', 'namespace']) ?? '');
  }

  value(parameter: string): Value {
    return this.args.get(parameter) ?? null;
  }

  text(parameter: string, fallback?: string): string {
    const value = this.args.get(parameter) ?? fallback ?? null;
    return typeof value === 'string' ? value : this.refuse(value, `a string for \`${parameter}\``);
  }

  integer(parameter: string, fallback?: number): number {
    const value = this.args.get(parameter) ?? fallback ?? null;
    return isNumeric(value) ? Math.trunc(toNumber(value)) : this.refuse(value, `a number for \`${parameter}\``);
  }

  /** For a builtin that takes a number written in the template, but not one from JSON. */
  long(parameter: string): number {
    const value = this.value(parameter);
    if (typeof value === 'bigint') return Number(value);
    return this.refuse(value, `a Long for \`${parameter}\`, as a whole number is after \`+ 0\``);
  }

  asText(input: Value): string {
    return typeof input === 'string' ? input : this.refuse(input, 'a string');
  }

  asList(input: Value): Value[] {
    return javaList(input) ?? this.refuse(input, 'a list');
  }

  /** Also takes the collections that are no list to Java. */
  asItems(input: Value): Value[] {
    return Array.isArray(input) ? input : this.refuse(input, 'a list');
  }

  refuse(value: Value, wanted: string): never {
    const kind = isCharacter(value) ? 'a Java character' : (describeCollection(value) ?? kindOf(value));
    throw new PebbleError(`\`${this.name}\` needs ${wanted}, but got ${kind}`);
  }
}
