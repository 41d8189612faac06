import { logTask } from './support/examples';
import type { Rule } from './rule';

export const yamlSyntax: Rule = {
  name: 'yaml-syntax',
  severity: 'error',
  mayRefuse: true,
  explanation: `The file is not valid YAML, so Kestra cannot load it. Only the first mistake is reported, since the
rest mostly follow from it. In VS Code this is left to Red Hat's YAML extension if that is installed.`,
  example: logTask('Order: accepted'),
  *check({ flow }) {
    const [first] = flow.document.problems;
    if (first) yield { span: first.span, message: first.message, isRefused: true };
  },
};
