export function profileJob(): void {}
