/** Finds duplicates and disorder among deliveries, as they arrive. */
import type { Facts } from '../eventType';
import { snakeCase } from './names';
import { hashOf, Recent } from './recent';

/** They hold at least the last 3 million delivery ids and 780,000 entities, in 112 MB at most. */
const [ID_SLOTS, ENTITY_SLOTS] = [2 ** 22, 2 ** 20];
const MAX_KINDS = 4096;
/** The columns of an entity: its latest time, and how many updates wait for its create, or `CREATED`. */
const [LATEST, WAITING, CREATED] = [1, 2, -1];
const CREATES = /^(?:created?|opened|placed|new|added|inserted|insert)$/;

/** What was wrong with the arrival of one delivery. Of a duplicate nothing else is said. */
export interface Standing {
  readonly isDuplicate: boolean;
  /** It is older than a delivery that had arrived before. */
  readonly isOutOfOrder: boolean;
  /** It is older than a delivery about the same entity that had arrived before. */
  readonly isStale: boolean;
  /** If it is a create, how many updates of its entity had arrived before. */
  readonly overtakenBy: number;
}

const IN_ORDER: Standing = { isDuplicate: false, isOutOfOrder: false, isStale: false, overtakenBy: 0 };
const DUPLICATE: Standing = { ...IN_ORDER, isDuplicate: true };

interface Kind {
  readonly type: number;
  /** Of what the event is about: `orders` for `orders/create`. */
  readonly subject: number;
  readonly isCreate: boolean;
}

export class OrderTracker {
  private readonly ids = new Recent(1, ID_SLOTS);
  private readonly entities = new Recent(3, ENTITY_SLOTS);
  private readonly kinds = new Map<string, Kind>();
  private readonly latest: number[] = [];

  /** Only deliveries of one `sequence`, a small whole number, are known to have arrived in the order given. */
  add({ type = '', deliveryId, time, entityId }: Omit<Facts, 'ways'>, sequence: number | undefined): Standing {
    const kind = this.kindOf(type);
    if (deliveryId !== undefined) {
      // A retry has the same event type. Vendors' samples have one id for all types.
      this.ids.find(hashOf(deliveryId, kind.type));
      if (!this.ids.isNew) return DUPLICATE;
    }
    if (sequence === undefined) return IN_ORDER;
    const isOutOfOrder = time !== undefined && time < (this.latest[sequence] ?? time);
    if (time !== undefined && !isOutOfOrder) this.latest[sequence] = time;
    let isStale = false;
    let overtakenBy = 0;
    if (entityId !== undefined) {
      const row = this.entities.find(hashOf(entityId, kind.subject + sequence));
      const { rows } = this.entities;
      const waiting = rows[row + WAITING] as number;
      isStale = isOutOfOrder && time < (rows[row + LATEST] as number);
      if (time !== undefined && !isStale) rows[row + LATEST] = time;
      if (kind.isCreate) overtakenBy = Math.max(0, waiting);
      if (waiting !== CREATED) rows[row + WAITING] = kind.isCreate ? CREATED : waiting + 1;
    }
    return isOutOfOrder || overtakenBy > 0 ? { isDuplicate: false, isOutOfOrder, isStale, overtakenBy } : IN_ORDER;
  }

  private kindOf(type: string): Kind {
    let kind = this.kinds.get(type);
    if (kind) return kind;
    const name = /[./:]/.test(type) ? type.toLowerCase().replace(/[./]v\d+$/, '') : snakeCase(type);
    const [, subject = '', verb = name] = /^(.*)[./:](.*)$/s.exec(name) ?? /^(.*)_(.*)$/s.exec(name) ?? [];
    kind = { type: hashOf(type), subject: hashOf(subject), isCreate: CREATES.test(verb) };
    if (this.kinds.size < MAX_KINDS) this.kinds.set(type, kind);
    return kind;
  }
}
