/** Where each sender of webhooks says what a delivery is. A new sender is one entry. */
import type { Fact } from './profile/profile';

/** A place is a field path or `header:<name>`. Of several the first that is there counts, and `+` joins two. */
export interface Sender extends Readonly<Partial<Record<Fact, readonly string[]>>> {
  readonly name: string;
  /** It sent a delivery that has all the places of any one of these. `=` asks for the start of a value. */
  readonly signs: readonly (readonly string[])[];
  /** A field whose value ends the event type after a dot. A folder may be named with it or without. */
  readonly subtype?: string;
}

/** The most specific first, since a comment's payload has its issue too. */
const GITHUB_RESOURCES = `comment review check_run check_suite workflow_job workflow_run deployment_status deployment
  pull_request issue discussion release alert milestone`.split(/\s+/);

export const SENDERS: readonly Sender[] = [
  {
    name: 'GitHub',
    signs: [['header:x-github-event'], ['header:x-github-delivery'], ['sender.login', 'repository.full_name']],
    type: ['header:x-github-event+action', 'header:x-github-event'],
    subtype: 'action',
    deliveryId: ['header:x-github-delivery'],
    time: [
      ...GITHUB_RESOURCES.map((resource) => `${resource}.updated_at`),
      ...['review.submitted_at', 'check_run.completed_at', 'workflow_job.completed_at', 'release.published_at'],
      ...['release.created_at', 'head_commit.timestamp'],
    ],
    entityId: GITHUB_RESOURCES.map((resource) => `${resource}.id`),
  },
  {
    name: 'Shopify',
    signs: [['header:x-shopify-topic'], ['header:x-shopify-webhook-id'], ['admin_graphql_api_id']],
    type: ['header:x-shopify-topic'],
    deliveryId: ['header:x-shopify-webhook-id', 'header:x-shopify-event-id'],
    time: ['header:x-shopify-triggered-at', 'updated_at', 'created_at'],
    entityId: ['id'],
  },
  {
    name: 'WooCommerce',
    signs: [['header:x-wc-webhook-topic'], ['header:x-wc-webhook-delivery-id'], ['date_modified_gmt']],
    type: ['header:x-wc-webhook-topic'],
    deliveryId: ['header:x-wc-webhook-delivery-id'],
    time: ['date_modified_gmt', 'date_created_gmt'],
    entityId: ['id'],
  },
  {
    name: 'CloudEvents',
    signs: [['header:ce-type']],
    type: ['header:ce-type'],
    deliveryId: ['header:ce-id+header:ce-source', 'header:ce-id'],
    time: ['header:ce-time'],
    entityId: ['header:ce-subject', 'id'],
  },
  {
    name: 'CloudEvents',
    signs: [['specversion']],
    type: ['type'],
    deliveryId: ['id+source', 'id'],
    time: ['time'],
    entityId: ['subject', 'data.id'],
  },
  {
    name: 'Stripe',
    signs: [['object=event'], ['header:stripe-signature'], ['data.object', 'id=evt_']],
    type: ['type'],
    deliveryId: ['id'],
    time: ['created'],
    entityId: ['data.object.id'],
  },
  {
    name: 'Standard Webhooks',
    signs: [['header:webhook-id'], ['header:svix-id'], ['data', 'timestamp', 'type']],
    type: ['type'],
    deliveryId: ['header:webhook-id', 'header:svix-id'],
    // The headers tell when this attempt was made, which a retry changes.
    time: ['timestamp', 'header:webhook-timestamp', 'header:svix-timestamp'],
    entityId: ['data.id'],
  },
];

/** The headers in which other senders name the event. They outrank a subfolder, as a field does not. */
export const OTHER_EVENT_HEADERS = ['x-gitlab-event', 'x-event-type', 'x-event-name', 'x-event-key'];

/** What the names of places suggest. A plain `id` is no delivery id, since two updates of one order share it. */
export const BY_NAME: Readonly<Record<Fact, readonly string[]>> = {
  type: ['event_type', 'eventType', 'event', 'topic', 'type'],
  deliveryId: [
    ...['header:x-delivery-id', 'header:x-event-id', 'header:x-gitlab-event-uuid', 'header:idempotency-key'],
    ...['delivery_id', 'deliveryId'],
  ],
  time: 'occurred_at occurredAt event_time eventTime timestamp updated_at updatedAt created_at createdAt'.split(' '),
  entityId: ['data.id', 'data.object.id', 'id'],
};

/** Delivery ids only beside a field that names the event type: a ticket has the `event_id` of its concert. */
export const EVENT_IDS = ['event_id', 'eventId'];
