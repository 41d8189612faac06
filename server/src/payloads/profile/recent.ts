/** Remembers millions of ids in a few bytes each, by their hashes. */

const FIRST_SLOTS = 2 ** 12;
const LOAD = 0.75;

/** 53 bits, and never 0. Among a million ids, two share one about once in 20,000 streams. */
export function hashOf(text: string, seed = 0): number {
  let low = 0x811c9dc5 ^ seed;
  let high = 0x2545f491 ^ (seed / 2 ** 32);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    low = Math.imul(low ^ unit, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 13;
  }
  return (Math.imul(high ^ low, 0xc2b2ae35) >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** Rows of numbers, each starting with its hash. Once it is full, the older half is forgotten. */
export class Recent {
  /** The row that `find` gives is in here. */
  rows: Float64Array;
  /** Whether the last `find` made its row, which is then all zeros. */
  isNew = false;
  private older: Float64Array | undefined = undefined;
  private size = 0;

  /** `maxSlots` is a power of two. It remembers at least three quarters as many hashes. */
  constructor(
    private readonly width: number,
    private readonly maxSlots: number,
  ) {
    this.rows = new Float64Array(Math.min(FIRST_SLOTS, maxSlots) * width);
  }

  /** Where the row of a hash starts. */
  find(hash: number): number {
    if (this.size * this.width >= this.rows.length * LOAD) this.makeRoom();
    const { rows, older, width } = this;
    const row = this.rowIn(rows, hash);
    this.isNew = false;
    if (rows[row] === hash) return row;
    this.size++;
    rows[row] = hash;
    const old = older ? this.rowIn(older, hash) : 0;
    if (older?.[old] === hash) rows.set(older.subarray(old, old + width), row);
    else this.isNew = true;
    return row;
  }

  private rowIn(rows: Float64Array, hash: number): number {
    const { width } = this;
    const mask = rows.length / width - 1;
    let slot = hash & mask;
    while (rows[slot * width] !== 0 && rows[slot * width] !== hash) slot = (slot + 1) & mask;
    return slot * width;
  }

  private makeRoom(): void {
    const { rows, width, maxSlots } = this;
    if (rows.length === maxSlots * width) {
      [this.rows, this.older, this.size] = [this.older?.fill(0) ?? new Float64Array(rows.length), rows, 0];
      return;
    }
    const larger = (this.rows = new Float64Array(Math.min(rows.length * 4, maxSlots * width)));
    for (let old = 0; old < rows.length; old += width) {
      if (rows[old] === 0) continue;
      const row = this.rowIn(larger, rows[old] as number);
      for (let column = 0; column < width; column++) larger[row + column] = rows[old + column] as number;
    }
  }
}
