import type { Connection } from 'vscode-languageserver/node';
import { RUN_FAILURE } from '../features/runThrough';
import { RULES } from '../rules';
import { nearest } from '../text/words';
import type { Session } from '../workspace/session';
import { DEFAULT_SETTINGS, GRADES, type Settings } from '../workspace/settings';
import { abilitiesOf } from './abilities';
import { uriOf } from './convert';

export const SECTION = 'jsonataFlows';
const MAX_TIME_LIMIT = 3600;

type Given = Readonly<Record<string, unknown>> | null | undefined;

/** Keeps a session's settings as the editor has them, for the window and for each of its folders. */
export class Configuration {
  /** What an editor that cannot be asked last sent. */
  private pushed: Given;
  private logged = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
    private readonly folders: () => readonly string[],
  ) {
    connection.onDidChangeConfiguration(({ settings }) => {
      this.pushed = (settings as Given)?.[SECTION] as Given;
      void this.update();
    });
  }

  async update(): Promise<void> {
    const folders = this.folders();
    const [answer, ...inFolders] = await this.ask([undefined, ...folders.map(uriOf)]);
    const given = answer ?? this.pushed;
    const mistakes = new Set<string>();
    this.session.configure(
      given?.autoRun !== false,
      settingsOf(given, mistakes),
      new Map(folders.map((folder, index) => [folder, settingsOf(inFolders[index] ?? given, mistakes)])),
    );
    for (const mistake of mistakes)
      if (!this.logged.has(mistake)) this.connection.console.warn(`The setting ${SECTION}.${mistake}`);
    this.logged = mistakes;
  }

  private async ask(scopes: readonly (string | undefined)[]): Promise<Given[]> {
    if (!abilitiesOf(this.connection).workspace?.configuration) return [];
    try {
      const items = scopes.map((scopeUri) => ({ scopeUri, section: SECTION }));
      return [...((await this.connection.workspace.getConfiguration(items)) as Given[])];
    } catch (error) {
      this.connection.console.warn(`The editor gave no settings: ${(error as Error).message}`);
      return [];
    }
  }
}

/** What cannot be used is noted, and left at its default. */
function settingsOf(given: Given, mistakes: Set<string>): Settings {
  const { kestraVersion, timeLimit = DEFAULT_SETTINGS.timeLimit, rules } = given ?? {};
  // Without quotes, 2.0 is the number 2.
  const written = typeof kestraVersion === 'number' ? kestraVersion.toFixed(1) : (kestraVersion ?? 'auto');
  const version = (['auto', '1.3', '2.0'] as const).find((known) => known === written);
  if (!version) mistakes.add('kestraVersion is not auto, 1.3 or 2.0, so auto is used.');
  const isTime = typeof timeLimit === 'number' && timeLimit > 0;
  if (!isTime) mistakes.add(`timeLimit is no number above 0, so ${DEFAULT_SETTINGS.timeLimit} is used.`);
  const names = [RUN_FAILURE, ...RULES.map(({ name }) => name)];
  const grades = Object.entries(rules ?? {}).flatMap(([name, severity]) => {
    const grade = GRADES.find((known) => known === severity);
    const meant = names.includes(name) ? name : nearest(name, names);
    if (meant !== name) mistakes.add(`rules names ${name}, which is no rule.${meant ? ` Did you mean ${meant}?` : ''}`);
    if (!grade) mistakes.add(`rules gives ${name} none of ${GRADES.join(', ')}.`);
    return grade ? [[name, grade] as const] : [];
  });
  return {
    kestraVersion: version ?? 'auto',
    timeLimit: isTime ? Math.min(timeLimit, MAX_TIME_LIMIT) : DEFAULT_SETTINGS.timeLimit,
    rules: Object.fromEntries(grades),
  };
}
