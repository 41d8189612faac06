import type { Flow } from './flow';
import { child, itemsOf, type YamlNode } from './yaml';

/** Where the flow names the keys of one of Pebble's variables: `outputs`, `tasks`, `inputs` or `vars`. */
export function declarationsOf(root: string | undefined, flow: Flow): YamlNode[] {
  const variables = child(flow.node, 'variables');
  if (root === 'vars') return variables?.kind === 'map' ? variables.entries.map(({ keyNode }) => keyNode) : [];
  const owners =
    root === 'inputs'
      ? itemsOf(child(flow.node, 'inputs'))
      : root === 'outputs' || root === 'tasks'
        ? flow.tasks.map(({ node }) => node)
        : [];
  return owners.flatMap((owner) => child(owner, 'id') ?? []);
}
