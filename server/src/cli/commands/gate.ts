import type { Command } from 'commander';

export function addGate(program: Command): void {
  void program;
}
