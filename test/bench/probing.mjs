export async function probing() {}
