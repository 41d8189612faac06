export async function profiling() {}
