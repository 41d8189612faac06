import type { Command } from 'commander';

export function addTest(program: Command): void {
  void program;
}
