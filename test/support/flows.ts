import { readJson } from '../../server/src/data/readJson';
import { SampleCollector } from '../../server/src/payloads/samples';
import { expect } from 'vitest';
import { diagnose, refusalOf } from '../../server/src/features/diagnostics';
import { reportValue } from '../../server/src/features/reportValue';
import { printJson } from '../../server/src/data/print';
import { FlowFile } from '../../server/src/flow/flow';
import { FlowTypes } from '../../server/src/flow/types/flowTypes';
import { runFlow } from '../../server/src/flow/run/execution';
import { readFixture } from '../../server/src/payloads/fixture';
import { readStoredProfile } from '../../server/src/payloads/stored/read';
import { applyEdits, textOf } from '../../server/src/text/span';

export { logTask, transformTask } from '../../server/src/rules/support/examples';

export const CORE = 'io.kestra.plugin.core.';
export const TRANSFORM = 'io.kestra.plugin.transform.jsonata.TransformValue';

/** A webhook flow around some tasks. Top-level keys can follow in `rest`. */
export function flowOf(tasks, rest = '') {
  return `id: test
namespace: demo
triggers:
  - id: hook
    type: ${CORE}trigger.Webhook
    key: abc
tasks:
${tasks.replaceAll(/^(?=- | )/gm, '  ')}
${rest}`;
}

/** A task as YAML. Each of `lines` is a property, or a list of tasks that goes under the key before it. */
export function task(id, type, ...lines) {
  const body = lines.map((line) => (line.startsWith('- id:') ? line.replaceAll(/^(?=.)/gm, '    ') : `  ${line}\n`));
  return `- id: ${id}\n  type: ${type.includes('io.') ? type : CORE + type}\n${body.join('')}`;
}

/** `payload` is JSON text or a value; `scenario` and `defaults` are values. */
export function fixtureOf({ payload, scenario, defaults } = {}) {
  const source = (path, value) =>
    value === undefined
      ? undefined
      : { path, text: typeof value === 'string' ? value : JSON.stringify(value), line: 0 };
  return readFixture({
    own: source('a.json', payload) ?? source('a.case.json', scenario),
    defaults: source('_defaults.json', defaults),
  });
}

/** `payloads` is a list, or an object by file name. A name that ends in `.case.json` makes a scenario. `profile` is the text of a stored one. */
export function checking({ payloads = [], schema, profile, grades } = {}) {
  const collector = new SampleCollector();
  if (schema) collector.setSchema(readJson(JSON.stringify(schema)));
  for (const [key, value] of Object.entries(payloads)) {
    const name = Array.isArray(payloads) ? `${key}.json` : key;
    const own = { path: name, text: typeof value === 'string' ? value : JSON.stringify(value, undefined, 2), line: 0 };
    collector.attempt(name, () => collector.set(name, readFixture({ own }), () => own));
  }
  if (profile)
    collector.setProfile(readStoredProfile('_profile.json', profile), {
      path: '_profile.json',
      text: profile,
      line: 0,
    });
  return { samplesOf: () => collector.samples, grades };
}

/** Diagnostics, each with the text that it marks and the file after each of its fixes. */
export function check(text, { version, ...options } = {}) {
  const file = new FlowFile(text, version);
  const found = diagnose(file, checking(options));
  // Runs ask only the rules that say that they may refuse.
  expect(file.flows.map(refusalOf).find(Boolean)).toEqual(found.find(({ isRefused }) => isRefused));
  return found.map((diagnostic) => ({
    ...diagnostic,
    marked: textOf(text, diagnostic.span),
    fixed: (diagnostic.fixes ?? []).map(({ edits }) => applyEdits(text, edits)),
  }));
}

/** Checks a text in which `«…»` marks the expected range of each diagnostic. */
export function checkMarked(annotated, options) {
  const text = annotated.replaceAll(/[«»]/g, '');
  const found = check(text, options);
  const marks = found.flatMap(({ span }) => [
    { start: span.start, end: span.start, text: '«' },
    { start: span.end, end: span.end, text: '»' },
  ]);
  expect(applyEdits(text, marks), found.map(({ message }) => message).join('\n')).toBe(annotated);
  return found;
}

/** The expression of the first transform, as JSONata gets it if it has no template. */
export function expressionIn(text) {
  return new FlowFile(text).flows[0].transforms[0].scalar.value.trimEnd();
}

/** A run in its public JSON form, with the steps by id as well. */
export async function run(text, fixture = {}, { version, ...options } = {}) {
  const report = await runFlow(new FlowFile(text, version).flows[0], fixtureOf(fixture), options);
  const json = JSON.parse(printJson(reportValue(report)));
  return {
    ...json,
    report,
    trail: json.steps.map(({ id, state }) => `${id} ${state}`),
    step: Object.fromEntries(
      json.steps.map((step, index) => [
        step.id,
        { ...report.steps[index], ...step, outputText: report.steps[index].outputs },
      ]),
    ),
  };
}

/** The types of a flow whose text has a `‸` for the cursor. */
export function atCursor(marked, options) {
  const text = marked.replace('‸', '');
  const [flow] = new FlowFile(text).flows;
  return { text, offset: marked.indexOf('‸'), types: FlowTypes.of(flow, checking(options).samplesOf(flow)) };
}
