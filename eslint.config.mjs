import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

const SERVER_PARTS = [
  'documents',
  'budget',
  'auth',
  'pagination',
  'fixtures',
  'scenario',
  'verdict',
];
const CLIENT_PARTS = ['documents', 'expressions', 'budget', 'auth', 'replay'];

/** What each folder of lib/ may import, besides core. */
const LAYERS = {
  core: [],
  'fake-clock': [],
  'go-template': [],
  documents: ['go-template'],
  expressions: ['go-template'],
  budget: ['documents'],
  auth: ['documents'],
  pagination: ['documents'],
  fixtures: ['documents', 'go-template'],
  scenario: ['documents'],
  verdict: [],
  simulator: [...SERVER_PARTS, 'fake-clock'],
  sweep: [...SERVER_PARTS, 'fake-clock', 'simulator'],
  replay: ['documents'],
  collector: CLIENT_PARTS,
  contract: [...CLIENT_PARTS, 'fixtures', 'fake-clock', 'simulator', 'collector'],
  record: [...CLIENT_PARTS, 'collector'],
  scaffold: ['documents', 'contract', 'record', 'fixtures', 'pagination'],
  fidelity: [...CLIENT_PARTS, 'record', 'fake-clock', 'simulator'],
};

const layerRules = Object.entries(LAYERS).map(([folder, allowed]) => {
  const forbidden = [...Object.keys(LAYERS), 'cli'].filter(
    (other) => ![folder, 'core', ...allowed].includes(other),
  );
  const pattern = {
    regex: `^(\\.\\./)+(${forbidden.join('|')})/`,
    message: `lib/${folder} may import only: ${['core', ...allowed].join(', ')}.`,
  };
  return {
    files: [`lib/${folder}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
});

export default [
  { ignores: ['dist', '.build', 'coverage', 'lib/formats/generated/*.js', '**/node_modules'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,mts,cts}'] })),
  ...typescript.configs.recommendedTypeChecked.map((config) => ({
    ...config,
    files: ['{lib,providers}/**/*.ts'],
  })),
  {
    files: ['{lib,providers}/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { fixStyle: 'inline-type-imports' }],
      eqeqeq: 'error',
    },
  },
  { files: ['__tests__/**'], languageOptions: { globals: globals.jest } },
  ...layerRules,
];
