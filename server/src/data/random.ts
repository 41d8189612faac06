/** Numbers from 0 up to 1, as `Math.random` gives them, but the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = BigInt.asUintN(64, BigInt(Math.trunc(seed)));
  return () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    const mixed = BigInt.asUintN(64, (state ^ (state >> 31n)) * 0x9e3779b97f4a7c15n);
    return Number(mixed >> 11n) / 2 ** 53;
  };
}
