id: orders
namespace: shop.intake
description: Checks an incoming order, flattens it, passes it to the order service and tells the team.

triggers:
  - id: order_received
    type: io.kestra.plugin.core.trigger.Webhook
    key: "{{ secret('ORDER_WEBHOOK_KEY') }}"

tasks:
  - id: validate_and_reshape
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: |
      (
        $items := [order.line_items];
        $priced := [$items[$type(qty) = "number" and $type(unit_price) = "number"]];
        $missing := [
          $not($exists(order.id)) ? "order.id",
          $not($exists(order.customer.id)) ? "order.customer.id",
          $not($exists(order.currency)) ? "order.currency",
          $count($items) = 0 or $count($priced) < $count($items) ? "order.line_items"
        ];
        {
          "valid": $count($missing) = 0,
          "missing_fields": $missing,
          "order": {
            "order_id": order.id,
            "customer_id": order.customer.id,
            "currency": order.currency,
            "item_count": $count($priced),
            "total_amount": $round($sum($priced.(qty * unit_price)), 2),
            "line_items": [$priced.{
              "sku": sku,
              "qty": qty,
              "line_total": $round(qty * unit_price, 2)
            }]
          }
        }
      )

  - id: reject_invalid_payload
    type: io.kestra.plugin.core.flow.If
    condition: "{{ not outputs.validate_and_reshape.value.valid }}"
    then:
      - id: fail_on_missing_fields
        type: io.kestra.plugin.core.execution.Fail
        errorMessage: "Order rejected. Missing: {{ outputs.validate_and_reshape.value.missing_fields | join(', ') }}"

  - id: forward_to_order_service
    type: io.kestra.plugin.core.http.Request
    method: POST
    uri: "{{ secret('ORDER_SERVICE_URL') }}/orders"
    body: "{{ outputs.validate_and_reshape.value | jq('.order') | first | toJson }}"

  - id: notify_success
    type: io.kestra.plugin.slack.notifications.SlackIncomingWebhook
    url: "{{ secret('SLACK_WEBHOOK_URL') }}"
    messageText: |
      {%- set order = outputs.validate_and_reshape.value.order -%}
      Order {{ order.order_id }} accepted, {{ order.item_count }} item(s), {{ order.total_amount }} {{ order.currency -}}

errors:
  - id: alert_on_failure
    type: io.kestra.plugin.slack.notifications.SlackIncomingWebhook
    url: "{{ secret('SLACK_WEBHOOK_URL') }}"
    messageText: "An order was not forwarded. {{ errorLogs()[0].message }}"
