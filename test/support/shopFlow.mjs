/** A flow for the orders of `webhooks.mjs`. It forwards every delivery. */
export const SHOP_FLOW = `id: orders
namespace: shop.intake

triggers:
  - id: order_received
    type: io.kestra.plugin.core.trigger.Webhook
    key: "{{ secret('ORDER_WEBHOOK_KEY') }}"

tasks:
  - id: reshape
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: |
      {
        "order_id": id,
        "currency": currency,
        "total": $number(total_price),
        "grams": total_weight,
        "note": note,
        "discount": discount_code,
        "zip": shipping_address.zip,
        "lines": [line_items.{
          "sku": sku,
          "qty": quantity,
          "price": $number(price)
        }]
      }

  - id: forward
    type: io.kestra.plugin.core.http.Request
    method: POST
    uri: "{{ secret('ORDER_SERVICE_URL') }}/orders"
    body: "{{ outputs.reshape.value | toJson }}"
`;
