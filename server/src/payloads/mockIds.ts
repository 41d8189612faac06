import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { span, type Span } from '../text/span';

/** Where a scenario names a task that it mocks, without the quotes. */
export function mockIdsIn(scenario: string, id: string): Span[] {
  const root = parseTree(scenario);
  return ((root && findNodeAtLocation(root, ['tasks'])?.children) ?? []).flatMap((mock) => {
    const node = findNodeAtLocation(mock, ['id']);
    return node?.value === id ? [span(node.offset + 1, node.offset + node.length - 1)] : [];
  });
}
