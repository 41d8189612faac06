export function probeJob(): void {}
