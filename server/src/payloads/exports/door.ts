/** Holds each delivery to a schema. If that is one of ours, it is held to the part for its event type. */
import { printJson } from '../../data/print';
import { tryReadJson } from '../../data/readJson';
import { mapOf, valueAt, type Value, type ValueMap } from '../../data/value';
import { OTHER_EVENTS } from '../../shape/fromSchema';
import { withoutMark } from '../../text/byteOrderMark';
import type { GoodArrival } from '../arrivals';
import { FOLDER } from '../eventSettings';
import { nameAmong, type Facts } from '../eventType';
import { UNTYPED, type EventSettings } from '../profile/profile';
import { FORMAT_NAME } from '../stored/format';
import { readMark } from './schemaMark';
import { compileSchema, SchemaError, type LoadSchema, type Validate, type Violation } from './validate';

export class Door {
  /** Where the schema says that event types are. */
  readonly settings: EventSettings;
  /** By event type. */
  private readonly parts = new Map<string, Validate>();
  private readonly alternatives: Validate[] = [];

  /** Throws `SchemaError`. */
  constructor(text: string, load?: LoadSchema) {
    const schema = tryReadJson(withoutMark(text));
    // As a schema it would pass everything.
    if (valueAt(schema, ['format']) === FORMAT_NAME)
      throw new SchemaError('it is a stored profile; `jsonata-flows export schema` makes a schema of it');
    const mark = readMark(valueAt(schema, ['$comment']));
    if (mark && !mark.isKnown) throw new SchemaError('a newer version of jsonata-flows exported it');
    this.settings = mark?.settings ?? {};
    const parts = mark && schema instanceof Map ? partsOf(schema) : undefined;
    if (!parts) this.alternatives.push(compileSchema(text, load));
    for (const { title, text: own, isListed } of parts ?? []) {
      const validate = compileSchema(own, load);
      this.parts.set(title, validate);
      if (isListed) this.alternatives.push(validate);
    }
  }

  /** Whether the delivery itself names an event type that the schema has no part for. A folder may have any name. */
  isNew(facts: Facts): boolean {
    const { type, ways } = facts;
    return type !== undefined && this.parts.size > 0 && ways[0]?.at[0] !== FOLDER && !nameAmong(this.parts, facts);
  }

  /** If no part is known to be its own, it gets the faults against the nearest. */
  faultsOf({
    facts,
    payloadJson,
    location,
  }: Pick<GoodArrival, 'facts' | 'payloadJson' | 'location'>): readonly Violation[] {
    const own =
      this.parts.get(nameAmong(this.parts, facts) ?? facts.type ?? UNTYPED) ??
      // The folder of one event type may be given alone.
      (facts.type === undefined ? this.parts.get(location.path.split(/[/\\]/).at(-2) ?? UNTYPED) : undefined);
    if (own) return own(payloadJson);
    const other = this.isNew(facts) ? this.parts.get(OTHER_EVENTS) : undefined;
    let nearest: readonly Violation[] | undefined;
    for (const validate of other ? [other, ...this.alternatives] : this.alternatives) {
      const faults = validate(payloadJson);
      if (faults.length === 0) return faults;
      if (!nearest || distanceOf(faults) < distanceOf(nearest)) nearest = faults;
    }
    return nearest ?? [];
  }
}

/** `const` and `not` are how a part says that the payload is of another event type. */
function distanceOf(faults: readonly Violation[]): number {
  return faults.some(({ keyword }) => keyword === 'const' || keyword === 'not') ? Infinity : faults.length;
}

/** The document once for each event type, with whatever the user has added. Nothing if it has lost that form. */
function partsOf(schema: ValueMap): { title: string; text: string; isListed: boolean }[] | undefined {
  const [anyOf, definitions] = [schema.get('anyOf'), schema.get('$defs')];
  if (!Array.isArray(anyOf) || !(definitions instanceof Map)) return undefined;
  const listed = new Set(anyOf.map((one) => (one instanceof Map && one.size === 1 ? one.get('$ref') : undefined)));
  const hasReferences = printJson(new Map([...schema, ['anyOf', null]])).includes('"$ref"');
  const parts = [...definitions].flatMap(([name, definition]) => {
    const [$ref, title] = [`#/$defs/${name}`, valueAt(definition, ['title'])];
    const isListed = listed.has($ref);
    if (typeof title !== 'string' || !(isListed || title === OTHER_EVENTS)) return [];
    const $defs = hasReferences ? definitions : new Map([[name, definition]]);
    const allOf = [schema.get('allOf') ?? [], mapOf({ $ref })].flat();
    const whole = new Map<string, Value>([...schema, ['allOf', allOf], ['$defs', $defs]]);
    whole.delete('anyOf');
    return [{ title, text: printJson(whole), isListed }];
  });
  return anyOf.length > 0 && parts.filter(({ isListed }) => isListed).length === anyOf.length ? parts : undefined;
}
