import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/oracle/*.oracle.ts'],
    globalSetup: ['test/oracle/build.ts'],
    setupFiles: ['test/support/seed.ts'],
    fileParallelism: false,
    testTimeout: 600_000,
  },
});
