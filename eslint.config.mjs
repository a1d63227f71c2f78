import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders of lib/, from the bottom up. Each may import those before it. */
const PORTABLE = [
  'base',
  'formats',
  'clock',
  'engine',
  'backends',
  'doors',
  'simulator',
  'browser',
];
const LAYERS = [...PORTABLE, 'node', 'client', 'tools', 'cli'];

const layerRules = LAYERS.map((folder, index) => {
  const isPortable = PORTABLE.includes(folder);
  const above = LAYERS.slice(index + 1);
  const patterns = [
    above.length > 0 && {
      regex: `^(\\.\\./)+(${above.join('|')})/`,
      message: `lib/${folder} may import only: ${LAYERS.slice(0, index).join(', ') || 'itself'}.`,
    },
    isPortable && { regex: '^node:', message: `lib/${folder} also runs in a browser.` },
  ];
  return {
    files: [`lib/${folder}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns: patterns.filter(Boolean) }],
      'no-restricted-globals': isPortable ? ['error', 'Buffer', 'process', '__dirname'] : 'off',
    },
  };
});

const unlistedFolders = {
  files: ['lib/*/**/*.ts'],
  ignores: LAYERS.map((folder) => `lib/${folder}/**`),
  rules: {
    'no-restricted-syntax': [
      'error',
      { selector: 'Program', message: 'Add this folder to LAYERS, or move the file.' },
    ],
  },
};

export default [
  {
    ignores: [
      '**/dist',
      'examples/browser/public',
      '.build',
      'coverage',
      'lib/formats/generated/*.js',
      '**/node_modules',
    ],
  },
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
  { files: ['examples/browser/**'], languageOptions: { globals: globals.browser } },
  ...layerRules,
  unlistedFolders,
];
