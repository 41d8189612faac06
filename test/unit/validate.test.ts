import { describe, expect, test } from 'vitest';
import { compileSchema, describeViolation } from '../../server/src/payloads/exports/validate';

const textOf = (value) => (typeof value === 'string' ? value : JSON.stringify(value));
const faults = (schema, payload, load?) => compileSchema(textOf(schema), load)(textOf(payload)).map(describeViolation);

describe('validation', () => {
  test('names each place and what is wrong there', () => {
    const item = { required: ['sku'], properties: { 'a/b.c': { type: ['number', 'null'] } } };
    const schema = {
      properties: { items: { items: item }, tags: { minItems: 1 }, state: { enum: ['a'] }, at: { format: 'date' } },
      additionalProperties: false,
    };
    expect(faults(schema, { items: [{ sku: 1 }, { 'a/b.c': 'x' }], tags: [], state: 'b', at: 'now', 0: 1 })).toEqual([
      '`0` is not allowed',
      '`items[1].sku` is missing',
      '`items[1]["a/b.c"]` must be a number or null, but is a string',
      '`tags` must not be empty',
      '`state` must be one of ["a"]',
      '`at` must match format "date"',
    ]);
    expect(faults({ type: 'object' }, [])).toEqual(['the payload must be an object, but is an array']);
  });

  test.each([
    [undefined, { prefixItems: [{ type: 'string' }] }],
    ['https://json-schema.org/draft/2020-12/schema', { prefixItems: [{ type: 'string' }] }],
    ['https://json-schema.org/draft/2019-09/schema', { items: [{ type: 'string' }] }],
    ['http://json-schema.org/draft-07/schema#', { items: [{ type: 'string' }] }],
    ['https://json-schema.org/draft-07/schema', { items: [{ type: 'string' }] }],
    ['http://json-schema.org/draft-06/schema#', { items: [{ type: 'string' }] }],
  ])('reads the draft %s', ($schema, schema) => {
    expect(faults({ $schema, ...schema }, ['a', 1])).toEqual([]);
    expect(faults({ $schema, ...schema }, [1])).toEqual(['`[0]` must be a string, but is a number']);
  });

  test('tells long ids apart', () => {
    expect(faults({ uniqueItems: true }, '[820982911946154508,820982911946154509,820982911946154507]')).toEqual([]);
    expect(faults({ uniqueItems: true }, '[820982911946154508,820982911946154509,820982911946154509]')).toHaveLength(1);
    expect(faults('{"const":820982911946154508}', '820982911946154508')).toEqual([]);
    expect(faults('{"const":820982911946154508}', '820982911946154509')).toHaveLength(1);
    expect(faults('{"maximum":9223372036854775807}', '9223372036854775806')).toEqual([]);
    expect(faults('{"maximum":9223372036854775807}', '9223372036854775808')).toHaveLength(1);
  });

  test('has none of the traps of JavaScript or ajv', () => {
    expect(faults({ multipleOf: 0.01, 'x-note': 1, format: 'money' }, 19.99)).toEqual([]);
    expect(faults({ required: ['constructor'] }, {})).toEqual(['`constructor` is missing']);
    expect(faults({ $async: true, type: 'string' }, 1)).toHaveLength(1);
    expect(faults('{"properties":{"__proto__":{"type":"string"}}}', '{"__proto__":1}')).toHaveLength(1);
  });

  test.each([undefined, 'https://example.com/schemas/order.json'])('follows references to files, from %s', ($id) => {
    const files = { 'parts/line item.json': { properties: { sku: { $ref: 'sku.json#/$defs/sku' } } } };
    files['parts/sku.json'] = { $defs: { sku: { type: 'string' } } };
    expect(faults({ $id, items: { $ref: 'parts/line%20item.json' } }, [{ sku: 1 }], (at) => textOf(files[at]))).toEqual(
      ['`[0].sku` must be a string, but is a number'],
    );
  });

  test.each([
    ['{"type":', 'it is not JSON'],
    ['[]', 'which is an object'],
    [{ type: 'text' }, '`type` must be one of'],
    [{ items: [{}] }, 'name that in `$schema`'],
    [{ $schema: 'http://json-schema.org/draft-04/schema#' }, 'its `$schema` is `draft-04`'],
    [{ $ref: '#/$defs/gone' }, 'which is not there'],
    [{ $ref: 'https://example.com/a.json' }, 'which is not fetched'],
    [{ pattern: '(' }, 'Invalid regular expression'],
  ])('refuses %j', (schema, cause) => {
    expect(() => compileSchema(textOf(schema), () => '{}')).toThrow(cause);
  });
});
