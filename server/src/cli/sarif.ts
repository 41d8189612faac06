/** SARIF 2.1.0, which code scanning services read. */
import { isAbsolute, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Sarif from 'sarif';
import manifest from '../../../package.json' with { type: 'json' };
import type { Diagnostic } from '../features/diagnostics';
import type { FilePlace } from '../payloads/locate';
import { RULES } from '../rules';
import type { Rule, Severity } from '../rules/rule';
import { pathFrom, type FileError } from '../workspace/files';
import { placeIn, relatedPlaces, type CheckedFile } from './checkReport';
import type { FileSource } from './sources';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';
const LEVELS: Record<Severity, Sarif.Result.level> = { error: 'error', warning: 'warning', info: 'note', hint: 'note' };

/** URIs are written from `root`. */
export function sarifOf(files: readonly CheckedFile[], faults: readonly FileError[], root: string): Sarif.Log {
  const notifications = faults.map(({ path, reason }): Sarif.Notification => ({
    level: 'error',
    message: messageOf(`Not checked: ${reason}.`),
    locations: [{ physicalLocation: { artifactLocation: artifactOf(path, root) } }],
  }));
  const driver = { name: manifest.name, version: manifest.version, rules: RULES.map(descriptorOf) };
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver },
        invocations: [{ executionSuccessful: faults.length === 0, toolExecutionNotifications: notifications }],
        originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(join(root, sep)).href } },
        columnKind: 'utf16CodeUnits',
        results: files.flatMap(({ source, diagnostics }) => diagnostics.map((one) => resultOf(source, one, root))),
      },
    ],
  };
}

function descriptorOf({ name, severity, explanation }: Rule): Sarif.ReportingDescriptor {
  const markdown = explanation.trim();
  const paragraph = (markdown.split(/\n\s*\n/)[0] ?? '').replace(/\s+/g, ' ');
  return {
    id: name,
    shortDescription: { text: /^.*?\.(?= [A-Z`])/.exec(paragraph)?.[0] ?? paragraph },
    fullDescription: { text: paragraph },
    help: { text: markdown, markdown },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

function resultOf(source: FileSource, diagnostic: Diagnostic, root: string): Sarif.Result {
  const { rule, severity, message, span, fixes = [] } = diagnostic;
  const locationOf = (place: FilePlace): Sarif.Location => ({
    physicalLocation: { artifactLocation: artifactOf(place.path, root), region: regionOf(place) },
  });
  const related = relatedPlaces(source, diagnostic).map(({ place, message }, index) => ({
    id: index + 1,
    ...locationOf(place),
    message: messageOf(message),
  }));
  const changes = fixes
    .filter(({ edits }) => edits.length > 0)
    .map(({ title, safe, edits }) => ({
      description: messageOf(title),
      artifactChanges: [
        {
          artifactLocation: artifactOf(source.path, root),
          replacements: edits.map((edit) => ({
            deletedRegion: regionOf(placeIn(source, edit)),
            insertedContent: { text: edit.text },
          })),
        },
      ],
      properties: { safe },
    }));
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ name }) => name === rule),
    level: LEVELS[severity],
    message: messageOf(message),
    locations: [locationOf(placeIn(source, span))],
    relatedLocations: related.length > 0 ? related : undefined,
    fixes: changes.length > 0 ? changes : undefined,
  };
}

/** `[text](target)` would be a link. */
function messageOf(text: string): Sarif.Message {
  return { text: text.includes('](') ? text.replace(/[[\]]/g, '\\$&') : text };
}

function artifactOf(path: string, root: string): Sarif.ArtifactLocation {
  const way = pathFrom(root, path);
  return isAbsolute(way) || way.startsWith('../')
    ? { uri: pathToFileURL(path).href }
    : { uri: way.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT };
}

function regionOf({ start, end }: FilePlace): Sarif.Region {
  return {
    startLine: start.line + 1,
    startColumn: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
