import * as vscode from 'vscode';
import type { TestGroupInfo, TestSelection } from '../../server/src/lsp/protocol/testing';
import { withoutIcons } from './labels';

interface Group {
  readonly uri: string;
  readonly info: TestGroupInfo;
  readonly item: vscode.TestItem;
  /** By name. */
  readonly tests: ReadonlyMap<string, vscode.TestItem>;
}

/** The items of the Testing view: each flow or suite, its event types, and their tests. */
export class TestTree {
  private readonly groups = new Map<string, Group>();

  constructor(private readonly controller: vscode.TestController) {}

  /** Replaces the groups of a file. An item that stays keeps its result. */
  set(uri: string, infos: readonly TestGroupInfo[]): void {
    for (const [id, group] of this.groups) {
      if (group.uri !== uri || infos.some(({ key }) => key === group.info.key)) continue;
      this.groups.delete(id);
      this.controller.items.delete(id);
    }
    for (const info of infos) this.groups.set(idOf(uri, info.key), this.build(uri, info));
  }

  /** The group at a line of a file, or its nth flow. */
  groupAt(uri: string, { flow, line = 0 }: { flow?: number; line?: number }): vscode.TestItem | undefined {
    if (flow !== undefined) return this.groups.get(idOf(uri, `flow ${flow}`))?.item;
    const inFile = [...this.groups.values()].filter((one) => one.uri === uri).sort((a, b) => a.info.line - b.info.line);
    return (inFile.findLast(({ info }) => info.line <= line) ?? inFile[0])?.item;
  }

  /** The tests themselves. */
  itemsOf({ uri, key, names }: TestSelection): vscode.TestItem[] {
    const tests = this.groups.get(idOf(uri, key))?.tests ?? new Map<string, vscode.TestItem>();
    return names ? names.flatMap((name) => tests.get(name) ?? []) : [...tests.values()];
  }

  /** Whether a request is for an item. They are compared by id, since a continuous run outlasts its items. */
  filterOf({ include, exclude = [] }: vscode.TestRunRequest): (item: vscode.TestItem) => boolean {
    const [included, excluded] = [include, exclude].map((items) => items && new Set(items.map(({ id }) => id)));
    const isIn = (ids: ReadonlySet<string> | undefined, item: vscode.TestItem | undefined): boolean =>
      item !== undefined && (!ids || ids.has(item.id) || isIn(ids, item.parent));
    return (item) => isIn(included, item) && !isIn(excluded, item);
  }

  selectionsOf(request: vscode.TestRunRequest): TestSelection[] {
    const isWanted = this.filterOf(request);
    return [...this.groups.values()].flatMap(({ uri, info: { key }, item, tests }) => {
      const names = [...tests].filter(([, test]) => isWanted(test)).map(([name]) => name);
      const isWhole = names.length === tests.size && isWanted(item);
      return names.length === 0 ? [] : { uri, key, names: isWhole ? undefined : names };
    });
  }

  private build(uri: string, info: TestGroupInfo): Group {
    const id = idOf(uri, info.key);
    const root = this.itemIn(this.controller.items, id, info.name, uri, info.line);
    root.description = (info.isSuite ? 'test suite in ' : '') + vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
    const children = new Map<vscode.TestItem, vscode.TestItem[]>([[root, []]]);
    const events = new Map<string | undefined, vscode.TestItem>([[undefined, root]]);
    const parentOf = (event: string | undefined): vscode.TestItem => {
      const known = events.get(event);
      if (known || event === undefined) return known ?? root;
      const item = this.itemIn(root.children, `${id} event ${encodeURIComponent(event.toWellFormed())}`, event);
      events.set(event, item);
      children.set(item, []).get(root)?.push(item);
      return item;
    };
    const tests = new Map<string, vscode.TestItem>();
    for (const { name, event, uri: file, line } of info.tests) {
      const parent = parentOf(event);
      const label = event !== undefined && name.startsWith(`${event}/`) ? name.slice(event.length + 1) : name;
      const item = this.itemIn(parent.children, `${id} test ${name.replaceAll('\0', '')}`, label, file, line);
      children.get(parent)?.push(item);
      tests.set(name, item);
    }
    if (this.controller.items.get(id) !== root) this.controller.items.add(root);
    for (const [parent, items] of children) parent.children.replace(items);
    return { uri, info, item: root, tests };
  }

  private itemIn(
    siblings: vscode.TestItemCollection,
    id: string,
    name: string,
    uri?: string,
    line = 0,
  ): vscode.TestItem {
    const label = withoutIcons(name.replace(/\p{Cc}/gu, ' ').trim()) || '(no name)';
    const [known, location] = [siblings.get(id), uri === undefined ? undefined : vscode.Uri.parse(uri)];
    const isSame = known !== undefined && known.uri?.toString() === location?.toString();
    const item = isSame ? known : this.controller.createTestItem(id, label, location);
    if (item.label !== label) item.label = label;
    if (location && item.range?.start.line !== line) item.range = new vscode.Range(line, 0, line, 0);
    return item;
  }
}

function idOf(uri: string, key: string): string {
  return `${uri} ${key}`;
}
