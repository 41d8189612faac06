import type { Command } from 'commander';

export function addDrift(program: Command): void {
  void program;
}
