import type { FlowFile } from '../flow/flow';
import { argumentsOf } from '../jsonata/ast';
import { projectionsOf } from '../jsonata/cost/projection';
import { ARRAY_PROJECTION_TITLE, PROJECTION_TITLE, regroupingsIn } from '../rules/quadraticMap';
import { fixIn, type Fix } from '../rules/rule';
import { ruleContext, type Checking } from './diagnostics';

/** The projections of the innermost `$map` around an offset that has any. A slow one has them as fixes instead. */
export function refactoringsAt(file: FlowFile, offset: number, checking: Checking): Fix[] {
  const flow = file.flowAt(offset);
  for (const transform of flow?.transforms ?? []) {
    const { scalar, tree, scopes } = transform;
    const cursor = scalar.fromFile(offset);
    if (!flow || cursor === undefined) continue;
    for (const node of tree.nodes) {
      const isAround =
        node.kind === 'call' &&
        Math.min(node.start, argumentsOf(node)[0]?.start ?? Infinity) <= cursor &&
        cursor <= node.end;
      const { exact, asArray } = (isAround && projectionsOf(node, tree, scopes)) || {};
      if (!exact && !asArray) continue;
      if (regroupingsIn(transform, ruleContext(flow, checking)).some(({ loop }) => loop === node)) return [];
      return [
        exact && fixIn(scalar, PROJECTION_TITLE, exact, true),
        asArray && fixIn(scalar, ARRAY_PROJECTION_TITLE, asArray),
      ].filter((fix) => fix !== undefined);
    }
  }
  return [];
}
