/** Makes a small payload into a large one of the same kind. */
import { stepsOf, subtree, type Node, type Tree } from '../ast';

const ID_NAME =
  /(?:^|[^a-z])(?:id|uuid|key|ref|sku|email)s?$|[a-z](?:Id|ID|Uuid|Key|Ref|Sku|SKU|Email)s?$|^(?:ID|SKU)$/;
const DIGITS = /^\d{1,12}$/;

export interface Grower {
  /** The lists that grow, as paths. `$` is the input itself. */
  readonly lists: readonly string[];
  /** The payload with this many items in its longest list. */
  grownTo(items: number): unknown;
}

export function growerOf(payload: unknown, tree: Tree): Grower {
  const words = new Set(
    tree.nodes.flatMap((node) => (node.kind === 'name' ? node.name : node.kind === 'string' ? node.value : [])),
  );
  const joined = joinedNames(tree);
  const isId = (name: string): boolean => joined.has(name) || ID_NAME.test(name);
  const all = listsIn(payload, []);
  const named = all.filter(({ path }) => path.every((name) => words.has(name)));
  const lists = named.length > 0 ? named : all;
  const longest = lists.reduce((most, { items }) => Math.max(most, items.length), 0);

  // One shift for all fields keeps equal ids equal, and a shift beyond every id keeps different ones different.
  let stride = 1;
  for (const { path, items } of lists) {
    mapScalars(items, path.at(-1) ?? '', (value, name) => {
      const isNumber = typeof value === 'number' || (typeof value === 'string' && DIGITS.test(value));
      while (isNumber && isId(name) && stride <= 2 * Math.abs(Number(value))) stride *= 10;
      return value;
    });
  }
  const shifted = (value: unknown, round: number): unknown => {
    if (typeof value === 'number') return value + round * stride;
    if (typeof value !== 'string' || value === '') return value;
    return DIGITS.test(value) ? String(Number(value) + round * stride) : `${value}-${round}`;
  };

  const grow = (value: unknown, name: string, size: number): unknown => {
    if (!Array.isArray(value))
      return isObject(value) ? mapMembers(value, (member, key) => grow(member, key, size)) : value;
    if (!lists.some(({ items }) => items === value)) return structuredClone(value);
    return Array.from({ length: Math.ceil((value.length * size) / longest) }, (_, index) => {
      const round = Math.floor(index / value.length);
      return mapScalars(value[index % value.length], name, (scalar, key) =>
        round > 0 && isId(key) ? shifted(scalar, round) : scalar,
      );
    });
  };
  return { lists: lists.map(({ path }) => path.join('.') || '$'), grownTo: (items) => grow(payload, '', items) };
}

/** The lists that have items, and are in no other list. */
function listsIn(value: unknown, path: readonly string[]): { path: readonly string[]; items: readonly unknown[] }[] {
  if (Array.isArray(value)) return value.length > 0 ? [{ path, items: value }] : [];
  return isObject(value) ? Object.entries(value).flatMap(([key, member]) => listsIn(member, [...path, key])) : [];
}

/** The fields that the expression compares with other fields. */
function joinedNames({ nodes }: Tree): Set<string> {
  const fieldOf = (side: Node): string | undefined => {
    const last = stepsOf(side).at(-1);
    return last?.kind === 'name' ? last.name : undefined;
  };
  const names = nodes.flatMap((node) => {
    if (node.kind !== 'binary' || (node.operator !== '=' && node.operator !== 'in')) return [];
    const sides = [node.left, node.right];
    const isJoin =
      sides.every((side) => fieldOf(side) !== undefined) && subtree(node).some(({ kind }) => kind === 'variable');
    return isJoin ? sides.flatMap((side) => fieldOf(side) ?? []) : [];
  });
  return new Set(names);
}

/** A copy. The items of a list go by its name. */
function mapScalars(value: unknown, name: string, change: (scalar: unknown, name: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, name, change));
  return isObject(value) ? mapMembers(value, (member, key) => mapScalars(member, key, change)) : change(value, name);
}

function mapMembers(object: object, change: (member: unknown, key: string) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([key, member]) => [key, change(member, key)]));
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
