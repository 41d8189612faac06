import { asDecimal } from '../../data/readRecords';
import type { Double, Value } from '../../data/value';
import type { Node, Tree } from '../../jsonata/ast';
import { Scopes } from '../../jsonata/scopes';

const DECIMALS = 'Kestra reads the fractions in a file as decimals';

/** Kestra's engine treats a decimal as any other number, but for a few things. This notices when one of them matters. */
export class DecimalWatch {
  private usesAbs: boolean;
  private compares: boolean;
  private prints: boolean;

  constructor(tree: Tree) {
    const scopes = Scopes.of(tree);
    const uses = (name: string): boolean => tree.nodes.some((node) => scopes.builtinOf(node)?.name === name);
    const isBuilt = ({ kind }: Node): boolean => kind === 'object' || kind === 'array';
    const hasFraction = tree.nodes.some(
      (node) => node.kind === 'literal' && typeof node.value === 'number' && !Number.isInteger(node.value),
    );
    const comparesBuilt = tree.nodes.some(
      (node) => node.kind === 'binary' && /^!?=$/.test(node.operator) && (isBuilt(node.left) || isBuilt(node.right)),
    );
    this.usesAbs = uses('abs');
    this.compares = hasFraction && (comparesBuilt || uses('distinct'));
    this.prints = uses('string') || tree.nodes.some((node) => node.kind === 'binary' && node.operator === '&');
  }

  get isNeeded(): boolean {
    return this.usesAbs || this.compares || this.prints;
  }

  /** The caveats that a record's decimals and its result call for. Each is given once. */
  check(decimals: ReadonlyMap<number, Double>, result: Value): string[] {
    const caveats: string[] = [];
    for (const number of decimals.values()) {
      const { value } = number;
      if (this.usesAbs && !Number.isInteger(value)) {
        this.usesAbs = false;
        caveats.push(`${DECIMALS}, and its \`$abs\` cuts off a decimal's fraction. Write \`$abs(x * 1)\`.`);
      }
      if (this.compares && !Number.isInteger(value)) {
        this.compares = false;
        caveats.push(
          `${DECIMALS}. In \`$distinct\`, a list or an object, one never equals a number of the expression.`,
        );
      }
      if (this.prints && Number.isInteger(value) && value % 10 === 0 && value !== 0 && spells(result, String(value))) {
        this.prints = false;
        caveats.push(`${DECIMALS}, and \`&\` and \`$string\` turn ${value}.0 into "${String(asDecimal(number))}".`);
      }
    }
    return caveats;
  }
}

/** Whether a string in the value has these digits as a number of their own. */
function spells(value: Value, digits: string): boolean {
  if (typeof value === 'string')
    return value.includes(digits) && new RegExp(`(?<![\\d.])${digits.replace('+', '\\+')}(?!\\d)`).test(value);
  return (Array.isArray(value) || value instanceof Map) && [...value.values()].some((part) => spells(part, digits));
}
