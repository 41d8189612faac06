import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// The server's layers, top first. A layer imports only from those below it.
const LAYERS = [
  ['lsp', 'cli'],
  ['workspace'],
  ['features'],
  ['rules'],
  ['flow'],
  ['payloads'],
  ['jsonata'],
  ['pebble'],
  ['shape'],
  ['data'],
  ['text'],
];
const INPUT_OUTPUT = '^(node:(?!(crypto|zlib)$)|vscode|tinyglobby)';
const NETWORK = '^node:(https?|http2|net|tls|dgram|dns|child_process)';

const boundaries = LAYERS.flatMap((layer, depth) =>
  layer.map((folder) => {
    const above = LAYERS.slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder);
    const patterns = [
      { regex: `^(\\.\\./)+(${above.join('|')})/`, message: 'Imports point down the layers.' },
      depth > 1
        ? { regex: INPUT_OUTPUT, message: 'The core does no I/O and knows no protocol.' }
        : { regex: NETWORK, message: 'Nothing leaves the machine.' },
    ];
    return { files: [`server/src/${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
  }),
);

export default defineConfig(
  { ignores: ['dist', '.vscode-test'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['client/**/*.ts', 'server/src/**'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      'no-restricted-globals': ['error', 'fetch'],
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  ...boundaries,
  {
    files: ['client/webview/*.ts'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: 'The text of a payload stays text.',
        })),
      ],
    },
  },
  {
    files: ['client/**/*.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        { patterns: [{ regex: 'server/src/(?!lsp/protocol(/|$))', message: 'The client knows only the protocol.' }] },
      ],
    },
  },
);
