import { parseEmbedded, type EmbeddedExpression } from '../jsonata/embedded';
import type { KestraVersion, Template } from '../pebble/ast';
import { parseTemplate } from '../pebble/parse';
import { lazy } from '../shape/shape';
import { Lines } from '../text/lines';
import type { ScalarText } from '../text/scalar';
import { holds, textOf } from '../text/span';
import { mayBeForKestra } from './firstLook';
import { legacyUsesOf, type LegacyUse } from './legacy';
import { branchesOf, Task, tasksIn, type Branches } from './task';
import { isCoreFlow, TRANSFORM_ITEMS, TRANSFORM_VALUE } from './typeNames';
import { child, entryOf, itemsOf, parseYaml, wordOf, type YamlDocument, type YamlMap, type YamlNode } from './yaml';

export type VersionSetting = KestraVersion | 'auto';

/** A scalar that Kestra renders. */
export interface TemplateSite {
  readonly scalar: ScalarText;
  readonly template: Template;
  /** The task or trigger that it belongs to. */
  readonly owner: Task | undefined;
  /** The key of the owner, or else of the flow, that it stands under. */
  readonly property: string;
}

/** The JSONata of a task. */
export interface Transform extends EmbeddedExpression {
  readonly task: Task;
  readonly scalar: ScalarText;
}

/** Parsed, YAML takes a hundred times its size. */
const MAX_FLOW_MB = 4;
export const TOO_LARGE = `it is larger than ${MAX_FLOW_MB} MB, the limit for a flow`;

/** Keys whose values are never rendered. */
const PLAIN_KEYS = new Set(['id', 'type', 'description', 'displayName']);
const RENDERED_SECTIONS = ['inputs', 'variables', 'outputs', 'labels', 'checks', 'pluginDefaults', 'taskDefaults'];

export class Flow {
  readonly id: string;
  readonly namespace: string;
  readonly branches: Branches;
  /** Every task at any depth, in the order in which they can start. */
  readonly tasks: readonly Task[];
  readonly triggers: readonly Task[];
  readonly version: KestraVersion;
  /** What it uses that only Kestra 1.3 has. */
  readonly legacyUses: readonly LegacyUse[];
  transforms: readonly Transform[] = [];
  templates: readonly TemplateSite[] = [];
  private sites = new Map<ScalarText, TemplateSite>();

  constructor(
    readonly text: string,
    readonly document: YamlDocument,
    readonly node: YamlMap,
    readonly versionSetting: VersionSetting,
  ) {
    this.id = wordOf(child(node, 'id')) ?? '';
    this.namespace = wordOf(child(node, 'namespace')) ?? '';
    const defaults = [...itemsOf(child(node, 'pluginDefaults')), ...itemsOf(child(node, 'taskDefaults'))];
    this.branches = branchesOf(node, undefined, defaults);
    this.tasks = tasksIn(this.branches);
    this.triggers = itemsOf(child(node, 'triggers')).flatMap((item) =>
      item.kind === 'map' ? [new Task(item, undefined, 'triggers', defaults)] : [],
    );

    const assumed = versionSetting === 'auto' ? '2.0' : versionSetting;
    this.parseScalars(assumed);
    this.legacyUses = legacyUsesOf(this);
    this.version = versionSetting === 'auto' && this.legacyUses.length > 0 ? '1.3' : assumed;
    // Only these operators parse differently in the two versions.
    if (this.version !== assumed && /\?\?|isIn/.test(textOf(text, document.span))) this.parseScalars(this.version);
  }

  /** The path or glob of a `# fixtures:` comment. */
  readonly fixturesPattern = lazy((): string | undefined => {
    const { span, nodes } = this.document;
    const own = textOf(this.text, span);
    if (!own.includes('fixtures:')) return undefined;
    for (const found of own.matchAll(/(?<=^|\s)#[ \t]*fixtures:[ \t]*(["']?)(.*?\S)\1[ \t]*$/gm)) {
      const offset = span.start + found.index;
      const isInScalar = nodes.some((node) => node.kind === 'scalar' && node.text && holds(node.text.body, offset));
      // A path that was written on Windows must work in CI too. Before a bracket, a backslash is a glob's escape.
      if (!isInScalar) return found[2]?.replace(/\\(?![()[\]{}])/g, '/');
    }
    return undefined;
  });

  /** The flow as it runs when another calls it. A server that runs that one as 1.3 has no other version. */
  onServerOf({ version }: Flow): Flow {
    return version === '1.3' && this.version !== version ? this.asOlder() : this;
  }

  private readonly asOlder = lazy((): Flow => new Flow(this.text, this.document, this.node, '1.3'));

  task(id: string): Task | undefined {
    return this.tasksById().get(id);
  }

  transformOf(task: Task): Transform | undefined {
    return this.transformsByTask().get(task);
  }

  /** Of two with one id, the first. */
  private readonly tasksById = lazy(() => new Map(this.tasks.toReversed().map((task) => [task.id, task])));
  private readonly transformsByTask = lazy(() => new Map(this.transforms.map((one) => [one.task, one])));

  /** The parsed template of a scalar that holds a `{`. */
  templateOf(node: YamlNode | undefined): Template | undefined {
    return this.siteOf(node)?.template;
  }

  siteOf(node: YamlNode | undefined): TemplateSite | undefined {
    return node?.kind === 'scalar' && node.text ? this.sites.get(node.text) : undefined;
  }

  private parseScalars(version: KestraVersion): void {
    const transforms = new Map<ScalarText, Transform>();
    for (const task of this.tasks) {
      const node = isTransform(task) ? task.property('expression') : undefined;
      const scalar = node?.kind === 'scalar' ? node.text : undefined;
      if (scalar) transforms.set(scalar, { task, scalar, ...parseEmbedded(scalar.value, version) });
    }

    const templates: TemplateSite[] = [];
    const taskNodes = new Set<YamlNode>(this.tasks.map(({ node }) => node));
    const collect = (node: YamlNode, owner: Task | undefined, property: string): void => {
      if (node.kind === 'scalar' && node.text?.value.includes('{')) {
        const template = transforms.get(node.text)?.template ?? parseTemplate(node.text.value, version);
        templates.push({ scalar: node.text, template, owner, property });
      } else if (node.kind === 'list') {
        for (const item of node.items) collect(item, owner, property);
      } else if (node.kind === 'map' && !taskNodes.has(node)) {
        for (const { key, keyNode, value } of node.entries) {
          if (keyNode.kind === 'scalar') collect(keyNode, owner, property);
          if (owner || property === 'variables' || !PLAIN_KEYS.has(key)) collect(value, owner, property);
        }
      }
    };
    for (const owner of [...this.triggers, ...this.tasks]) {
      for (const { key, value } of owner.node.entries) {
        // These are rendered with the variables of the flow that is called.
        const isForeign = key === 'outputs' && isCoreFlow(owner.type, 'Subflow');
        if (!PLAIN_KEYS.has(key) && !isForeign) collect(value, owner, key);
      }
    }
    for (const { key, value } of this.node.entries) if (RENDERED_SECTIONS.includes(key)) collect(value, undefined, key);
    this.transforms = [...transforms.values()];
    this.templates = templates;
    this.sites = new Map(templates.map((site) => [site.scalar, site]));
  }
}

/** A YAML file, with those of its documents that are flows. */
export class FlowFile {
  readonly flows: readonly Flow[];
  /** It may hold a flow, but is not read. */
  readonly isTooLarge: boolean;
  private lineIndex: Lines | undefined;

  constructor(
    readonly text: string,
    version: VersionSetting = 'auto',
  ) {
    const isWanted = mayBeForKestra(text);
    this.isTooLarge = isWanted && text.length > MAX_FLOW_MB * 2 ** 20;
    this.flows = (isWanted && !this.isTooLarge ? parseYaml(text) : []).flatMap((document) => {
      const { root } = document;
      // A mistake can hide later keys from the parser, so in a broken document their text is enough.
      const has = (key: string): boolean =>
        entryOf(root, key) !== undefined ||
        (document.problems.length > 0 && new RegExp(`^\\uFEFF?${key} *:`, 'm').test(textOf(text, document.span)));
      const isFlow = has('id') && has('namespace') && (has('tasks') || has('triggers'));
      const node: YamlMap = root.kind === 'map' ? root : { kind: 'map', entries: [], start: root.start, end: root.end };
      return isFlow ? [new Flow(text, document, node, version)] : [];
    });
  }

  get lines(): Lines {
    return (this.lineIndex ??= new Lines(this.text));
  }

  flowAt(offset: number): Flow | undefined {
    return this.flows.findLast(({ document }) => document.span.start <= offset) ?? this.flows[0];
  }
}

export function isTransform({ type }: Task): boolean {
  return type === TRANSFORM_VALUE || type === TRANSFORM_ITEMS;
}
