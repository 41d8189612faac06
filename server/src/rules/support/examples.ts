/** Short ways to write the examples of rules. */
import { CORE, TRANSFORM_VALUE } from '../../flow/typeNames';

export function transformTask(expression: string, id = 'reshape'): string {
  const body = expression.replaceAll(/^/gm, '    ');
  return `- id: ${id}\n  type: ${TRANSFORM_VALUE}\n  from: "{{ trigger.body }}"\n  expression: |\n${body}\n`;
}

export function logTask(message: string, id = 'report'): string {
  return `- id: ${id}\n  type: ${CORE}log.Log\n  message: ${message}\n`;
}
