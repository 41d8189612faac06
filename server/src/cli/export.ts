import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { readJson } from '../data/readJson';
import { planOf } from '../payloads/exports/checks';
import { dbt } from '../payloads/exports/dbt';
import { gx } from '../payloads/exports/gx';
import { Pace } from '../payloads/exports/pace';
import { Retries } from '../payloads/exports/retries';
import { schemaOf } from '../payloads/exports/schema';
import { soda } from '../payloads/exports/soda';
import { sodaContracts } from '../payloads/exports/sodaContracts';
import { starterOf } from '../payloads/exports/starter';
import { SumFinder, type Sum } from '../payloads/exports/sums';
import { warehouseOf, type Warehouse } from '../payloads/exports/tables';
import { printPath } from '../payloads/profile/paths';
import { UNTYPED, type Profile } from '../payloads/profile/profile';
import { FURTHER_EVENTS, MAX_EVENTS } from '../payloads/profile/profiler';
import { OBSERVATIONS_TO_PROVE } from '../payloads/profile/verdict';
import { abbreviate, code, count, nearest, number } from '../text/words';
import { Deliveries } from '../workspace/captures/deliveries';
import { isFolder, readText } from '../workspace/files';
import { canBeReadAgain } from '../workspace/captures/lineWriter';
import type { ProfileOptions } from '../workspace/captures/profiling';
import { writeWhole } from '../workspace/writing';
import { inputOf, profileOf, withProgress, type CaptureOptions, type Input } from './captures';
import { loadProfile, storedProfileIn } from './storedProfile';
import { inert, shownPath, tell, UsageError } from './terminal';

const TOOLS = { dbt, soda, gx };

export interface ExportOptions extends CaptureOptions {
  readonly event?: string;
  readonly out?: string;
  readonly force?: boolean;
}

export interface StarterOptions extends ExportOptions {
  readonly prefix: string;
  readonly contracts?: boolean;
}

export async function exportSchema(paths: readonly string[], options: ExportOptions): Promise<void> {
  const retries = new Retries();
  const { profile } = await read(paths, options, { onDuplicate: (arrival) => retries.add(arrival) });
  const schema = schemaOf(profile, retries.payloads);
  const text = `${JSON.stringify(schema, undefined, 2)}\n`;
  // Only with a field that tells the event type is the part for unseen ones listed too.
  if (Array.isArray(schema.anyOf) && schema.anyOf.length === profile.events.size)
    tell(
      'note: no one field names the event type, so validators other than `gate` accept what fits any. --event picks one.',
    );
  if (options.out === undefined) return void process.stdout.write(inert(text));
  writeAll(new Map([[resolve(options.out), text]]), options);
  tell(`Wrote ${options.out}, for ${count(profile.events.size, 'event type')}.`);
}

export async function exportStarter(
  name: keyof typeof TOOLS,
  paths: readonly string[],
  options: StarterOptions,
): Promise<void> {
  const { out } = options;
  if (out !== undefined && existsSync(out) && !isFolder(out))
    throw new UsageError(`--out takes a folder, and ${out} is a file.`);
  const pace = new Pace();
  const { profile, input } = await read(paths, options, {
    onDelivery({ facts: { type = UNTYPED, time } }) {
      if (type === (options.event ?? type)) pace.add(type, time);
    },
  });
  const warehouse = warehouseOf(profile, options.prefix);
  const plan = planOf(warehouse, sumsIn(input, profile, warehouse), pace);
  const tool = options.contracts ? sodaContracts : TOOLS[name];
  const { files, checks } = starterOf(plan, tool);
  if ([...profile.events.values()].some(({ found }) => found.deliveryId.length === 0))
    tell('note: deliveries without an id count as retries when their content is the same. --delivery-id names one.');
  if (out === undefined) {
    process.stdout.write(process.stdout.isTTY ? inert(checks) : checks);
    return tell(
      `note: this is only ${tool.main}. --out <folder> writes all ${files.size} files, with the SQL for the tables.`,
    );
  }
  writeAll(new Map([...files].map(([path, text]) => [resolve(out, path), text])), options);
  const folders = new Set([...files.keys()].flatMap((path) => /^\w+\//.exec(path) ?? []));
  const others = globSync(
    [...folders].map((folder) => `${folder}*`),
    { cwd: out },
  ).filter((path) => !files.has(path));
  if (others.length > 0)
    tell(`note: these are not from this export, and will run too: ${abbreviate(others.sort().join(', '), 400)}`);
  const made = `${count(plan.checks.length, 'check')} on ${count(plan.tables.length + 2, 'table')}`;
  tell(`Wrote ${made}. ${join(out, 'README.md')} says how to run them.`);
}

async function read(
  paths: readonly string[],
  options: ExportOptions,
  watchers: ProfileOptions,
): Promise<{ profile: Profile; input?: Input }> {
  const input = await inputOf(paths, options);
  const stored = storedProfileIn(input);
  const profile = chosen(stored ? loadProfile(stored) : profileOf(input, options, watchers), options.event);
  if (profile.events.has(FURTHER_EVENTS))
    throw new UsageError(`There are over ${number(MAX_EVENTS)} event types. Say with --event-type where they are.`);
  const few = [...profile.events.values()].filter((event) => event.count < OBSERVATIONS_TO_PROVE).length;
  if (few > 0) {
    const which = few < profile.events.size ? ` in ${number(few)} of ${profile.events.size} event types` : '';
    tell(`note: no top-level field is required${which}: it takes ${OBSERVATIONS_TO_PROVE} payloads to prove one.`);
  }
  return { profile, input: stored ? undefined : input };
}

function chosen(profile: Profile, name: string | undefined): Profile {
  if (name === undefined) return profile;
  const event = profile.events.get(name);
  if (event) return { ...profile, events: new Map([[name, event]]) };
  const names = [...profile.events.keys()];
  const meant = nearest(name, names);
  const hint =
    meant === undefined ? `There are: ${abbreviate(names.join(', '), 400)}.` : `Did you mean ${code(meant)}?`;
  throw new UsageError(`No payload has the event type ${code(name)}. ${hint}`);
}

/** A second pass, since the first had yet to find the numeric fields. */
function sumsIn(input: Input | undefined, { settings }: Profile, warehouse: Warehouse): Sum[] {
  if (!input?.captures.files.every(({ path }) => canBeReadAgain(path))) {
    tell('note: totals are compared with their lines only in captures that are files.');
    return [];
  }
  const finder = new SumFinder(warehouse);
  withProgress((onProgress) => {
    for (const arrival of new Deliveries(input.captures, { settings, onProgress }))
      if (arrival.cause === undefined && !arrival.standing.isDuplicate)
        finder.add(arrival.facts.type ?? UNTYPED, () => readJson(arrival.payloadJson));
  });
  const { sums } = finder;
  for (const { table, total, lines, term, held, broken } of sums) {
    const sum = term.map(({ keys }) => printPath([...lines.path, ...keys])).join(' × ');
    const rule = `${table.event}: ${printPath([...table.path, ...total.keys])} is the sum of ${sum}`;
    const rows = count(held + broken, 'row');
    tell(
      broken > 0
        ? `note: ${rule} in only ${number(held)} of ${rows}, so that is not checked.`
        : `${rule} in all ${rows}.`,
    );
  }
  return sums;
}

/** Writes none of them if one would replace other text. */
function writeAll(files: ReadonlyMap<string, string>, { force }: ExportOptions): void {
  const changed = [...files].filter(([path, text]) => !existsSync(path) || readText(path) !== text);
  const replaced = changed.map(([path]) => path).filter((path) => existsSync(path));
  if (replaced.length > 0 && !force) {
    const names = abbreviate(replaced.map(shownPath).join(', '), 400);
    throw new UsageError(`Nothing was written, since it would replace ${names}. Give --force, or another --out.`);
  }
  for (const [path, text] of changed) writeWhole(path, text);
  for (const path of replaced) tell(`Replaced ${shownPath(path)}.`);
}
