import type { Flow } from './flow';
import { child, itemsOf, valueOf, wordOf, type YamlNode } from './yaml';

/** Where the flow names the keys of one of Pebble's variables: `outputs`, `tasks`, `inputs` or `vars`. */
export function declarationsOf(root: string | undefined, flow: Flow): YamlNode[] {
  const variables = child(flow.node, 'variables');
  if (root === 'vars') return variables?.kind === 'map' ? variables.entries.map(({ keyNode }) => keyNode) : [];
  if (root === 'inputs') return itemsOf(child(flow.node, 'inputs')).flatMap((input) => labelOf(input) ?? []);
  return root === 'outputs' || root === 'tasks' ? flow.tasks.flatMap(({ node }) => child(node, 'id') ?? []) : [];
}

export function inputIdOf(declaration: YamlNode): string {
  return wordOf(labelOf(declaration)) ?? '';
}

export function isOptional(declaration: YamlNode): boolean {
  const required = child(declaration, 'required');
  return required !== undefined && valueOf(required) === false;
}

/** Older flows give an input a `name`, which Kestra takes for its `id`. */
function labelOf(declaration: YamlNode): YamlNode | undefined {
  return child(declaration, 'id') ?? child(declaration, 'name');
}
