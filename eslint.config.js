import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { tsImport } from 'tsx/esm/api';
import typescript from 'typescript-eslint';
import { importCircles } from './scripts/lint/import-circles.js';
import { importDirection } from './scripts/lint/import-direction.js';

const { retick } = await tsImport('./ts/tools/eslint/index.ts', import.meta.url);

const simulationCode = ['{examples,templates}/**/game/**/*.{js,ts}', 'examples/headless/race.ts'];
const coreMemory = '/^(exports|world|words|bytes|view|staging|alloc.*|columnAddress)$/';
const nodeTestCalls = { from: 'package', package: 'node:test', name: ['test', 'it', 'describe', 'suite'] };
const needingAnnotations = [
  'explicit-module-boundary-types',
  ...['argument', 'assignment', 'call', 'member-access', 'return'].map((use) => `no-unsafe-${use}`),
];

export default defineConfig(
  { ignores: ['.deps', 'build', '**/dist', '**/gen', 'wasm/*.ts'] },
  js.configs.recommended,
  typescript.configs.recommendedTypeChecked,
  {
    languageOptions: {
      parserOptions: { project: './tests/tsconfig.json', tsconfigRootDir: import.meta.dirname },
    },
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    plugins: { project: { rules: { 'import-direction': importDirection, 'import-circles': importCircles } } },
    rules: {
      'project/import-direction': 'error',
      'project/import-circles': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-lines': ['error', 600],
      'max-lines-per-function': ['error', 70],
      'no-warning-comments': 'error',
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-floating-promises': ['error', { allowForKnownSafeCalls: [nodeTestCalls] }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/prefer-promise-reject-errors': ['error', { allowThrowingUnknown: true }],
      // An async function with no await turns a throw into a rejection, which its callers rely on.
      '@typescript-eslint/require-await': 'off',
    },
  },
  { ...retick.configs.recommended, files: simulationCode },
  {
    files: ['ts/**', 'relay-server/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...[
          `MemberExpression:matches([object.name=core], [object.property.name=core])[property.name=${coreMemory}]`,
          `VariableDeclarator:matches([init.name=core], [init.property.name=core]) > ObjectPattern > [key.name=${coreMemory}]`,
        ].map((selector) => ({ selector, message: 'Only bindings/ handles pointers.' })),
      ],
    },
  },
  // Tests need no annotations, so their values may be `any`.
  {
    files: ['tests/**'],
    rules: Object.fromEntries(needingAnnotations.map((rule) => [`@typescript-eslint/${rule}`, 'off'])),
  },
  // They also borrow each other's games.
  { files: ['tests/**'], rules: { 'project/import-circles': 'off' } },
  // A describe block is a list of tests rather than a function to be read whole.
  { files: ['tests/**/*.test.{ts,tsx}'], rules: { 'max-lines-per-function': 'off' } },
  {
    files: ['**/*.{js,mjs}'],
    extends: [typescript.configs.disableTypeChecked],
    rules: { 'no-undef': 'off', '@typescript-eslint/explicit-module-boundary-types': 'off' },
  },
);
