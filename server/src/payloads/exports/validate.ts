/** Validates payloads against any JSON Schema, with ajv. */
import type { Ajv, AnySchema, ErrorObject, Options, ValidateFunction } from 'ajv';
import { JsonError } from '../../data/readJson';
import { withoutMark } from '../../text/byteOrderMark';
import { abbreviate, code } from '../../text/words';
import { printPath } from '../profile/paths';
import { loadAjv } from './ajv';
import { HAS_LONG_NUMBER, LongNumbers } from './longNumbers';

/** The schema cannot be used. The message is a clause, such as "it is not JSON: …". */
export class SchemaError extends Error {}

/** One way in which a payload breaks a schema. */
export interface Violation {
  /** Such as `line_items[2].sku`. For a key that is missing or not allowed, it ends in that key. */
  readonly path: string;
  readonly steps: readonly (string | number)[];
  /** The schema's keyword, such as `required`. */
  readonly keyword: string;
  /** A clause about the path, such as "is missing". It holds no value of the payload. */
  readonly message: string;
}

/** The JSON text of a payload to what is wrong with it. Throws `SyntaxError` if it is not JSON. */
export type Validate = (text: string) => readonly Violation[];

/** The text of a schema that another refers to, by its path from the first one's folder. */
export type LoadSchema = (relativePath: string) => string;

type Plain = Record<string, unknown>;

const NONE: readonly Violation[] = [];
const ENDLESS: Violation = { path: '', steps: [], keyword: '$ref', message: 'leads the schema into an endless loop' };
const OPTIONS: Options = {
  allErrors: true,
  // Unknown keywords and formats are annotations, as the standard says.
  strict: false,
  logger: false,
  // Or `constructor` would be in every object.
  ownProperties: true,
  // Or 19.99 would be no multiple of 0.01.
  multipleOfPrecision: 6,
  code: { optimize: false },
};
const DRAFTS: Record<string, () => Ajv> = {
  'draft/2020-12': () => new (loadAjv().Ajv2020)(OPTIONS),
  'draft/2019-09': () => new (loadAjv().Ajv2019)(OPTIONS),
  'draft-07': () => new (loadAjv().Ajv)(OPTIONS),
  // Draft 7 only added keywords.
  'draft-06': () => new (loadAjv().Ajv)(OPTIONS),
};
const META_SCHEMA = /^https?:\/\/json-schema\.org\/(.+)\/schema#?$/;

/** A schema without `$schema` is read as 2020-12. Nothing is fetched. Throws `SchemaError`. */
export function compileSchema(text: string, load?: LoadSchema): Validate {
  const numbers = new LongNumbers();
  let needsDigits = false;
  const read = (source: string): AnySchema => {
    needsDigits ||= source.includes('"uniqueItems"') || HAS_LONG_NUMBER.test(source);
    return schemaIn(source, numbers);
  };
  const validate = compile(read(text), load && ((path) => read(load(path))));
  const faultsOf = (data: unknown): readonly Violation[] => {
    try {
      return validate(data) ? NONE : violationsOf(validate.errors ?? [], data);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return [ENDLESS];
    }
  };
  if (faultsOf({})[0] === ENDLESS) throw new SchemaError('it refers to itself without end');
  return (payload) => {
    let data: unknown = JSON.parse(payload);
    if (needsDigits && HAS_LONG_NUMBER.test(payload)) data = new LongNumbers(numbers).parse(payload);
    return faultsOf(data);
  };
}

/** Such as "`line_items[2].sku` is missing". */
export function describeViolation({ path, message }: Violation): string {
  return `${path === '' ? 'the payload' : `\`${abbreviate(path, 200)}\``} ${message}`;
}

function schemaIn(text: string, numbers: LongNumbers): AnySchema {
  let schema;
  try {
    schema = numbers.parse(withoutMark(text));
  } catch (error) {
    throw error instanceof JsonError ? new SchemaError(`it is not JSON: ${error.describeIn(text)}`) : error;
  }
  if (typeof schema === 'boolean') return schema;
  if (!isPlain(schema)) throw new SchemaError('it is not a JSON Schema, which is an object');
  if (text.includes('"__proto__"')) keepProto(schema);
  // `$async` is ajv's own, and would make every payload look valid.
  return { ...schema, $async: undefined };
}

/** ajv skips a property of this name, but not a pattern. */
function keepProto(schema: unknown): void {
  if (typeof schema !== 'object' || schema === null) return;
  Object.values(schema).forEach(keepProto);
  if (!isPlain(schema) || !isPlain(schema.properties) || !Object.hasOwn(schema.properties, '__proto__')) return;
  schema.patternProperties = { ...(schema.patternProperties as Plain), '^__proto__$': schema.properties['__proto__'] };
}

function compile(schema: AnySchema, load: ((path: string) => AnySchema) | undefined): ValidateFunction {
  const declared: unknown = typeof schema === 'object' ? schema.$schema : undefined;
  const draft = typeof declared === 'string' ? (META_SCHEMA.exec(declared)?.[1] ?? declared) : 'draft/2020-12';
  const ajv = Object.hasOwn(DRAFTS, draft) ? DRAFTS[draft]?.() : undefined;
  if (!ajv)
    throw new SchemaError(`its \`$schema\` is ${code(draft)}; those known are 2020-12, 2019-09, draft-07 and draft-06`);
  const { addFormats, MissingRefError } = loadAjv();
  addFormats(ajv);
  // The address of a draft is written in several ways, of which ajv knows one.
  const checked = (one: AnySchema): AnySchema => {
    const bare = typeof one === 'object' ? { ...one, $schema: undefined } : one;
    if (ajv.validateSchema(bare) === true) return bare;
    const [first] = violationsOf(ajv.errors ?? [], bare);
    const hint = declared === undefined ? '; if it is written to an older draft, name that in `$schema`' : '';
    throw new SchemaError(`it is not a valid JSON Schema: ${first ? describeViolation(first) : ''}${hint}`);
  };
  const root = checked(schema);
  const folder = typeof root === 'object' ? (root.$id ?? '').replace(/[^/]*$/, '') : '';
  for (const loaded = new Set(['']); ;) {
    try {
      return ajv.compile(root);
    } catch (error) {
      if (!(error instanceof MissingRefError)) throw new SchemaError(`it cannot be used: ${(error as Error).message}`);
      const { missingSchema: address, missingRef } = error;
      const path = address.startsWith(folder) ? address.slice(folder.length) : address;
      if (loaded.has(address) || address === (root as Plain).$id)
        throw new SchemaError(`it refers to ${code(missingRef)}, which is not there`);
      if (!load || /^(?:[a-z][\w+.-]*:|\/)/i.test(path))
        throw new SchemaError(`it refers to ${code(address)}, which is not fetched; put that schema in \`$defs\``);
      loaded.add(address);
      ajv.addSchema(checked(load(decodeURI(path))), address);
    }
  }
}

function violationsOf(errors: readonly ErrorObject[], data: unknown): Violation[] {
  const all = errors.filter(({ keyword }) => keyword !== 'if').map((error) => violationOf(error, data));
  return [...new Map(all.map((one) => [`${one.path} ${one.message}`, one])).values()];
}

function violationOf(
  { instancePath, keyword, params, message = 'is not valid' }: ErrorObject,
  data: unknown,
): Violation {
  const steps: (string | number)[] = [];
  let value = data;
  for (const escaped of instancePath.split('/').slice(1)) {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    steps.push(Array.isArray(value) ? Number(key) : key);
    value = (value as Plain)[key];
  }
  const { missingProperty, additionalProperty, unevaluatedProperty, type, allowedValues, allowedValue, limit } =
    params as Plain;
  const key = missingProperty ?? additionalProperty ?? unevaluatedProperty;
  if (typeof key === 'string') {
    steps.push(key);
    message = missingProperty === undefined ? 'is not allowed' : 'is missing';
  } else if (keyword === 'type') {
    const found = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
    message = `must be ${String(type).split(',').map(withArticle).join(' or ')}, but is ${withArticle(found)}`;
  } else if (keyword === 'enum') message = `must be one of ${abbreviate(JSON.stringify(allowedValues), 120)}`;
  else if (keyword === 'const') message = `must be ${abbreviate(JSON.stringify(allowedValue), 120)}`;
  else if (keyword === 'minItems' && limit === 1) message = 'must not be empty';
  const path = steps.map((step, index) => {
    if (typeof step === 'number') return `[${step}]`;
    const written = printPath([step]);
    return index > 0 && !written.startsWith('[') ? `.${written}` : written;
  });
  return { path: path.join(''), steps, keyword, message };
}

function withArticle(type: string): string {
  return type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}

function isPlain(value: unknown): value is Plain {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
