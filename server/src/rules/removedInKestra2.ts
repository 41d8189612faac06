import { replace } from '../text/span';
import { code } from '../text/words';
import { logTask } from './support/examples';
import { fixIn, type Rule } from './rule';

export const removedInKestra2: Rule = {
  name: 'removed-in-kestra-2',
  severity: 'warning',
  mayRefuse: true,
  explanation: `The flow uses something that Kestra 1.3 has and 2.0 does not: the \`json\` filter or function, \`pluginDefaults\`,
\`ForEach\`, a trigger's \`conditions\` or an old type name. With the version set to \`auto\`, such a flow runs as 1.3. With \`2.0\`
this is an error. With \`1.3\` only what has a new name in both versions gets a hint.`,
  example: logTask('"{{ trigger.body | json }}"'),
  *check({ flow }) {
    const { versionSetting } = flow;
    for (const { span, scalar, subject, rename, advice } of flow.legacyUses) {
      if (versionSetting === '1.3' && !rename) continue;
      const remedy = rename ? `${code(rename.replace(/^io\.kestra\./, '…'))} works in both versions.` : advice;
      const effect = versionSetting === 'auto' ? ', so this flow runs as 1.3' : '';
      yield {
        span: scalar ? scalar.toFile(span) : span,
        message: `Kestra 2.0 no longer has ${subject}${effect}. ${remedy ?? ''}`.trim(),
        severity: versionSetting === 'auto' ? 'warning' : versionSetting === '2.0' ? 'error' : 'hint',
        fixes: scalar && rename ? [fixIn(scalar, `Change to \`${rename}\``, [replace(span, rename)], true)] : [],
        // Templates are not read until they are rendered.
        isRefused: versionSetting === '2.0' && (!scalar || rename?.startsWith('io.')),
      };
    }
  },
};
