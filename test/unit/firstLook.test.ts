import { expect, test } from 'vitest';
import { mayBeForKestra } from '../../server/src/flow/firstLook';
import { FlowFile } from '../../server/src/flow/flow';

test.each([
  'id: a\nnamespace: b\ntasks: []',
  '\uFEFFnamespace: b\r\nid: a\r\ntriggers: []',
  '"id": a\r\'namespace\' : b\rtasks: []',
  '# A comment\n  id: a\n  namespace: b\n  tasks: []',
  '{\n"id": "a", "namespace": "b", "tasks": []}',
  'kind: Other\n--- { id: a, namespace: b, tasks: [] }',
])('%j is a flow', (text) => {
  expect(new FlowFile(text).flows).toHaveLength(1);
});

test.each([
  'kind: Pipeline\nmetadata:\n  namespace: ci\nspec:\n  tasks:\n    - id: build\n',
  '- hosts: all\n  tasks:\n    - name: make the namespace\n',
  'openapi: 3.0.0\ncomponents:\n  Flow:\n    id: {}\n    namespace: {}\n    tasks: {}\n',
])('%j is not even parsed', (text) => {
  expect(mayBeForKestra(text)).toBe(false);
});
