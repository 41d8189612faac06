import jsonata from 'jsonata';

/** What the plain engine gives, as JSON text, or that it fails. */
export async function outcomeOf(expression, input) {
  try {
    return JSON.stringify(await jsonata(expression).evaluate(structuredClone(input))) ?? 'nothing';
  } catch {
    return 'fails';
  }
}

export async function stepsOf(expression, input) {
  const compiled = jsonata(expression);
  let steps = 0;
  compiled.assign(Symbol.for('jsonata.__evaluate_entry'), () => void steps++);
  await compiled.evaluate(input);
  return steps;
}

/** 1 for linear growth in evaluation steps, 2 for quadratic. */
export async function exponentOf(expression, root) {
  const [small, large] = [await stepsOf(expression, batchOf(root, 40)), await stepsOf(expression, batchOf(root, 80))];
  return Math.log2(large / small);
}

/** `n` rows, alone or under `orders` beside other lists. */
export function batchOf(root, n) {
  const indexes = [...Array(n).keys()];
  const rows = indexes.map((i) => ({
    eventId: `e${i}`,
    id: i,
    value: ((i * 37) % 101) + 0.5,
    type: `t${i % 5}`,
    ref: (i * 7) % n,
    tags: ['a', 'b'],
    lines: [
      { sku: `s${i}`, qty: 1 },
      { sku: 'x', qty: 2 },
    ],
  }));
  if (root === 'array') return rows;
  const customers = indexes.map((id) => ({ id, name: `c${id}` }));
  return {
    meta: { source: 'shop' },
    orders: rows,
    customers,
    ids: indexes,
    byKey: Object.fromEntries(indexes.map((i) => [`k${i}`, i])),
  };
}
