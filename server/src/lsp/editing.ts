/** The requests that rest on types: completion, signatures, semantic tokens, navigation and renaming. */
import { join } from 'node:path';
import {
  CompletionItemKind,
  SemanticTokensBuilder,
  SemanticTokensRequest,
  type ClientCapabilities,
  type Connection,
  type Location,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { completionsAt } from '../features/completion';
import { isAt } from '../features/cursor';
import { semanticTokensOf, TOKEN_MODIFIERS, TOKEN_TYPES } from '../features/semanticTokens';
import { signatureAt } from '../features/signatureHelp';
import { symbolAt } from '../features/symbols';
import { renameEdits, spanInFile, type FlowSymbol } from '../features/symbols/symbol';
import type { FlowTypes } from '../flow/types/flowTypes';
import { DEFAULTS_FILE, isScenarioFile } from '../payloads/fixture';
import { mockIdsIn } from '../payloads/mockIds';
import { Lines } from '../text/lines';
import { replace } from '../text/span';
import { confinedTo, FileError } from '../workspace/files';
import type { OpenFlow } from '../workspace/openFlow';
import type { Session } from '../workspace/session';
import { abilitiesOf, workspaceEdit, type DocumentEdits } from './abilities';
import { refuse, toRange, toTextEdit, uriOf } from './convert';
import type { InitializationOptions } from './protocol';

export function editingCapabilities({ textDocument }: ClientCapabilities): ServerCapabilities {
  return {
    completionProvider: { triggerCharacters: ['.', '$', '|', '`', "'"] },
    signatureHelpProvider: { triggerCharacters: ['(', ','] },
    semanticTokensProvider: {
      full: true,
      legend: { tokenTypes: [...TOKEN_TYPES], tokenModifiers: [...TOKEN_MODIFIERS] },
    },
    definitionProvider: true,
    referencesProvider: true,
    renameProvider: textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
  };
}

const ITEM_KINDS = {
  field: CompletionItemKind.Field,
  variable: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
};

interface Place {
  readonly uri: string;
  readonly document: OpenFlow;
  readonly lines: Lines;
  readonly types: FlowTypes;
  readonly offset: number;
}

export function answerEditingRequests(connection: Connection, session: Session, options: InitializationOptions): void {
  const { completion, signatureHelp } = abilitiesOf(connection).textDocument ?? {};
  const hasLabelDetails = completion?.completionItem?.labelDetailsSupport;
  const hasOffsets = signatureHelp?.signatureInformation?.parameterInformation?.labelOffsetSupport;
  /** Outside a flow, the answer is null. */
  const inFlow =
    <Params extends TextDocumentPositionParams, Result>(answer: (place: Place, params: Params) => Result | undefined) =>
    (params: Params): Result | null => {
      const { uri } = params.textDocument;
      const document = session.get(uri);
      if (!document) return null;
      const { file, types: all } = document.snapshot;
      const offset = file.lines.offsetAt(params.position);
      const types = all.find(({ flow }) => flow === file.flowAt(offset));
      return (types && answer({ uri, document, lines: file.lines, types, offset }, params)) ?? null;
    };

  connection.onCompletion(
    inFlow(({ types, offset, lines }) =>
      completionsAt(types, offset, options.hasKestraExtension).map(
        ({ label, kind, detail, note, edit, filterText }, index) => ({
          label,
          kind: ITEM_KINDS[kind],
          labelDetails: hasLabelDetails ? { description: kind === 'field' ? detail : undefined } : undefined,
          detail,
          documentation: note,
          filterText,
          sortText: String(index).padStart(4, '0'),
          textEdit: toTextEdit(lines, edit),
        }),
      ),
    ),
  );
  connection.onSignatureHelp(
    inFlow(({ types, offset }) => {
      const signature = signatureAt(types, offset);
      if (!signature) return undefined;
      const { name, parameters, about, active } = signature;
      const label = `${name}(${parameters.join(', ')})`;
      // An editor looks for a parameter's text from the start, so it would find `number` in `$number(`.
      const labelOf = (text: string, index: number): string | [number, number] => {
        const end = `${name}(${parameters.slice(0, index + 1).join(', ')}`.length;
        return hasOffsets ? [end - text.length, end] : text;
      };
      return {
        signatures: [
          { label, documentation: about, parameters: parameters.map((one, index) => ({ label: labelOf(one, index) })) },
        ],
        activeParameter: active,
      };
    }),
  );
  connection.onRequest(SemanticTokensRequest.type, ({ textDocument }) => {
    const snapshot = session.get(textDocument.uri)?.snapshot;
    // Null leaves the file to other extensions.
    if (!snapshot?.types.length) return null;
    const builder = new SemanticTokensBuilder();
    for (const { span, type, modifier } of snapshot.types.flatMap(semanticTokensOf)) {
      const { start, end } = toRange(snapshot.file.lines, span);
      const modifiers = modifier ? 1 << TOKEN_MODIFIERS.indexOf(modifier) : 0;
      if (start.line === end.line)
        builder.push(start.line, start.character, span.end - span.start, TOKEN_TYPES.indexOf(type), modifiers);
    }
    return { data: builder.build().data };
  });

  connection.onDefinition(
    inFlow((place) => {
      const symbol = symbolAt(place.types, place.offset);
      const inFixtures = (symbol?.places?.() ?? []).map(({ path, start, end }) => ({
        uri: uriOf(path),
        range: { start, end },
      }));
      return symbol && [...locationsOf(symbol, place, (isDefinition) => isDefinition), ...inFixtures];
    }),
  );
  connection.onReferences(
    inFlow((place, { context }) => {
      const symbol = symbolAt(place.types, place.offset);
      return symbol && locationsOf(symbol, place, (isDefinition) => !isDefinition || context.includeDeclaration);
    }),
  );
  connection.onPrepareRename(
    inFlow(({ types, offset, lines }) => {
      const symbol = symbolAt(types, offset);
      if (symbol && !symbol.objection)
        refuse('This name comes from outside the flow, or is how others call it, so it is not renamed here.');
      const spans = symbol?.occurrences.map(spanInFile) ?? [];
      // The cursor may be on the `$` or the quote before the name.
      const here = spans.find((span) => isAt({ start: span.start - 1, end: span.end + 1 }, { at: offset }));
      return symbol && here && { range: toRange(lines, here), placeholder: symbol.name };
    }),
  );
  connection.onRenameRequest(
    inFlow((place, { newName }) => {
      const { types, offset, uri, lines } = place;
      const symbol = symbolAt(types, offset);
      if (!symbol?.objection) return undefined;
      const objection = symbol.objection(newName) ?? brokenTextIn(types);
      if (objection !== undefined) refuse(objection);
      const edits = renameEdits(symbol, newName).map((edit) => toTextEdit(lines, edit));
      const mocks = symbol.isTask ? mockEdits(place, session, symbol.name, newName) : [];
      return workspaceEdit(connection, [{ uri, version: place.document.snapshot.version, edits }, ...mocks]);
    }),
  );
}

function locationsOf(
  { occurrences }: FlowSymbol,
  { uri, lines }: Place,
  isWanted: (isDefinition: boolean) => boolean,
): Location[] {
  const spans = occurrences.filter(({ isDefinition }) => isWanted(isDefinition)).map(spanInFile);
  return spans.sort((a, b) => a.start - b.start).map((span) => ({ uri, range: toRange(lines, span) }));
}

function brokenTextIn({ flow }: FlowTypes): string | undefined {
  const parsed = [
    flow.document,
    ...flow.transforms.map(({ tree }) => tree),
    ...flow.templates.map(({ template }) => template),
  ];
  return parsed.some(({ problems }) => problems.length > 0)
    ? 'The flow has a syntax error, which could hide a use of this name. Mend it first.'
    : undefined;
}

/** Scenarios mock a task by its id. */
function mockEdits(
  { document, types }: Place,
  { workspace: { files, rootsOf } }: Session,
  id: string,
  newId: string,
): DocumentEdits[] {
  const set = document.fixturesOf(types.flow);
  if (!set || set.isOutside) return [];
  const isInside = confinedTo(rootsOf(document.path ?? set.folder));
  const paths = [join(set.folder, DEFAULTS_FILE), ...set.fixtures.map(({ path }) => path).filter(isScenarioFile)];
  return paths
    .filter((path) => files.exists(path) && isInside(path))
    .flatMap((path) => {
      try {
        const lines = new Lines(files.read(path));
        const edits = mockIdsIn(lines.text, id).map((span) => toTextEdit(lines, replace(span, newId)));
        return edits.length > 0 ? [{ uri: uriOf(path), version: null, edits }] : [];
      } catch (error) {
        if (error instanceof FileError) refuse(`A scenario may mock this task, but cannot be read. ${error.message}.`);
        throw error;
      }
    });
}
