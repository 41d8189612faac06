import { flowOf, task, TRANSFORM } from './flows';

/** It rejects a payload with no `id`, forwards any other, and crashes on a `price` that is text. */
export const SHOP = flowOf(
  task(
    'shape',
    TRANSFORM,
    'from: "{{ trigger.body }}"',
    `expression: '{"ok": $exists(id), "id": id, "total": price * 2, "size": price > 100 ? "large" : "small"}'`,
  ) +
    task(
      'guard',
      'flow.If',
      'condition: "{{ not outputs.shape.value.ok }}"',
      'then:',
      task('reject', 'execution.Fail', 'errorMessage: No id'),
    ) +
    task(
      'send',
      'http.Request',
      'method: POST',
      'uri: https://shop.example.com/orders',
      'body: "{{ outputs.shape.value | toJson }}"',
    ),
);

export const GOOD = '{"id": 820982911946154508, "price": 4}';

/** The flow as `shop.yaml`, with fixtures by name. A value that is not text is written as JSON. */
export function shopWith(fixtures, flow = SHOP) {
  const files = Object.entries(fixtures).map(([name, content]) => [
    `shop.fixtures/${name}`,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, undefined, 2),
  ]);
  return { 'shop.yaml': flow, ...Object.fromEntries(files) };
}

export const caseOf = (body, rest) => ({ trigger: { variables: { body } }, ...rest });

export const SUITE = `id: shop_tests
namespace: demo
flowId: test
testCases:
  - id: doubles
    type: io.kestra.core.tests.flow.UnitTest
    fixtures:
      trigger:
        id: hook
        type: io.kestra.plugin.core.trigger.Webhook
        variables:
          body: { id: 1, price: 200 }
      tasks:
        - id: send
          description: not sent
          outputs: { code: 503 }
    assertions:
      - value: "{{ outputs.shape.value.total }}"
        equalTo: 400
      - value: "{{ outputs.send.code }}"
        in: [503, 504]
  - id: later
    type: io.kestra.core.tests.flow.UnitTest
    disabled: true
    assertions:
      - value: a
        equalTo: b
`;
