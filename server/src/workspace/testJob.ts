export function testJob(): void {}
