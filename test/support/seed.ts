import fc from 'fast-check';

// The same cases on every run. SEED and RUNS search further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102), numRuns: Number(process.env.RUNS ?? 300) });
