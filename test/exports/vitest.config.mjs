import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/exports/*.exports.ts'], testTimeout: 900_000 },
});
