import { covers } from '../../text/span';
import type { Node, Tree } from '../ast';
import { Scopes } from '../scopes';
import { wholeChainOf } from './contextUse';
import type { Extent, Knowledge } from './extent';
import { ScanWalker, type Scan } from './scanWalker';

export type { Scan };

/** The lists that are gone through again for each item of a loop: at most one for each chain of steps. */
export function findScans(tree: Tree, knowledge: Knowledge): Scan[] {
  const root: Extent = { isList: knowledge.isRootList ? 'yes' : 'no', isTyped: true, owner: 0, path: [] };
  const usedAsLists = new Set<string>();
  const walk = (): Scan[] => {
    const walker = new ScanWalker(Scopes.of(tree), knowledge, root, usedAsLists);
    walker.visit(tree.root, { context: { value: root, isWrapped: knowledge.isRootList }, loops: [] });
    return walker.scans;
  };
  // What one place uses as a list is a list in the places before it too.
  const first = walk();
  const all = usedAsLists.size > 0 ? walk() : first;
  const kept: Scan[] = [];
  for (const scan of all.toSorted((a, b) => Number(a.relief !== undefined) - Number(b.relief !== undefined))) {
    const chain = wholeChainOf(scan.site);
    const repeats = (other: Scan): boolean =>
      other.site === scan.site ||
      (other.loop === scan.loop && wholeChainOf(other.site) === chain) ||
      (scan.relief !== undefined && covers(reachOf(scan.site), other.site));
    if (!kept.some(repeats)) kept.push(scan);
  }
  return kept;
}

/** A call with what `~>` hands it. */
export function reachOf(site: Node): Node {
  const whole = wholeChainOf(site);
  const { parent } = whole;
  return parent?.kind === 'binary' && parent.operator === '~>' && parent.right === whole ? parent : whole;
}
