import { builtinOf, isInvoking, LIBRARY, type Invoking } from '../pebble/library';
import { code, nearest } from '../text/words';
import { logTask } from './support/examples';
import { misnamed, type Rule } from './rule';
import { severityOfFailureIn } from './support/severity';

const NOUNS = { filter: 'filter', call: 'function', test: 'test' };
/** Names from Jinja, Twig and older guides. */
const SYNONYMS = new Map(
  Object.entries({
    dateFormat: 'date',
    truncate: 'abbreviate',
    to_json: 'toJson',
    json_encode: 'toJson',
    from_json: 'fromJson',
    uppercase: 'upper',
    lowercase: 'lower',
    size: 'length',
    count: 'length',
    unique: 'distinct',
    int: 'number',
    float: 'number',
  }),
);

export const unknownPebbleName: Rule = {
  name: 'unknown-pebble-name',
  severity: 'warning',
  explanation: `Kestra has no filter, function or test of this name, and fails when it renders the template. It is an error
where the name is a slip for a known one. Otherwise it is a warning, because a plugin or a later release may add the name.`,
  example: logTask('"{{ trigger.body | toJsn }}"'),
  *check({ flow }) {
    for (const site of flow.templates) {
      const { scalar, template } = site;
      for (const use of template.expressions.filter(isInvoking)) {
        const { text } = use.name;
        if (text === '' || (use.kind === 'call' && template.locals.has(text))) continue;
        const builtin = builtinOf(use);
        if (builtin?.only === '2.0' && flow.version === '1.3') {
          const cause = flow.versionSetting === 'auto' ? ', and this flow uses something that only 1.3 has' : '';
          yield {
            span: scalar.toFile(use.name),
            message: `Kestra 1.3 has no ${NOUNS[use.kind]} ${code(text)}${cause}.`,
            severity: severityOfFailureIn(site),
          };
        } else if (!builtin) {
          const advice = adviceFor(use);
          const known = [...LIBRARY[use.kind]].filter(([, { only }]) => only !== '1.3').map(([name]) => name);
          const meant = advice
            ? undefined
            : (known.find((name) => name === SYNONYMS.get(text)) ?? nearest(text, known));
          const finding = misnamed(scalar, use.name, `Kestra has no ${NOUNS[use.kind]} ${code(text)}.${advice}`, meant);
          yield { ...finding, severity: advice || meant ? severityOfFailureIn(site) : undefined };
        }
      }
    }
  },
};

function adviceFor({ kind, name: { text } }: Invoking): string {
  if (kind === 'filter' && LIBRARY.call.has(text)) return ` It is a function: write ${code(`${text}(value)`)}.`;
  return kind === 'call' && LIBRARY.filter.has(text) ? ` It is a filter: write ${code(`value | ${text}`)}.` : '';
}
