import { EVENT_HEADER, headerTextOf } from '../payloads/eventType';
import type { Fixture } from '../payloads/fixture';
import { pathOf } from '../pebble/ast';
import { isLabelOf } from '../shape/compare';
import { objectMemo } from '../text/memo';
import type { Flow } from './flow';

/**
 * The header that a fixture's subfolder stands in for: one that names the event, which the flow reads and the fixture
 * does not give. A folder's name cannot hold a slash, so the value is spelt as the flow spells it.
 */
export function impliedHeaderOf(flow: Flow, { scenario, subfolder }: Fixture): [string, string] | undefined {
  const given = scenario.trigger.get('headers');
  if (subfolder === undefined || (given instanceof Map && [...given.keys()].some((name) => EVENT_HEADER.test(name))))
    return undefined;
  const header = eventHeaderOf(flow);
  if (!header) return undefined;
  const text = headerTextOf(header.name, subfolder);
  return [header.name, header.spellings.find((word) => isLabelOf(text, word)) ?? text];
}

/** With the words of the flow that may be its values. */
const eventHeaderOf = objectMemo((flow: Flow): { name: string; spellings: string[] } | null => {
  const paths = flow.templates.flatMap(({ template }) => template.expressions.map(pathOf));
  const name = paths.find(
    (path) => path?.[0] === 'trigger' && path[1] === 'headers' && EVENT_HEADER.test(path[2] ?? ''),
  )?.[2];
  if (name === undefined) return null;
  const words = [...flow.text.matchAll(/(?<=["']|^ *)\w[\w./ -]*(?=["']|: *$)/gm)].map(([word]) => word);
  return { name, spellings: [...new Set(words)] };
});
