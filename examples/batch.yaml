id: batch
namespace: shop.intake
description: Reshapes a batch of payment events. The $map is quadratic, and has a quick fix.

triggers:
  - id: events_received
    type: io.kestra.plugin.core.trigger.Webhook
    key: "{{ secret('EVENTS_WEBHOOK_KEY') }}"

tasks:
  - id: reshape_events
    type: io.kestra.plugin.transform.jsonata.TransformValue
    from: "{{ trigger.body }}"
    expression: |
      {
        "count": $count($),
        "items": [$map($, function($event) {
          {
            "id": $event.eventId,
            /* The ledger counts in cents. */
            "cents": $round($event.value * 100)
          }
        })]
      }

  - id: forward_to_ledger
    type: io.kestra.plugin.core.http.Request
    method: POST
    uri: "{{ secret('LEDGER_URL') }}/batches"
    body: "{{ outputs.reshape_events.value | toJson }}"
