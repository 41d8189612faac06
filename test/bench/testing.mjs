export async function testing() {}
