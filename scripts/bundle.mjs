// Builds dist/: the three entry points as ESM and as CommonJS, the bin, and the schemas.
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  logLevel: 'warning',
};
const library = {
  ...common,
  entryPoints: ['lib/index.ts', 'lib/collector.ts', 'lib/replay.ts'],
  format: 'esm',
  splitting: true,
  outdir: 'dist',
};

const COMMONJS_NAMES = `import { createRequire as __createRequire } from 'node:module';
import { fileURLToPath as __pathOf } from 'node:url';
const require = __createRequire(import.meta.url);
const __dirname = __pathOf(new URL('.', import.meta.url));`;

mkdirSync('dist', { recursive: true });
for (const stale of readdirSync('dist').filter((name) => !/\.d\.[cm]ts$/.test(name))) {
  rmSync(`dist/${stale}`, { recursive: true });
}

await build({ ...library, outExtension: { '.js': '.mjs' }, banner: { js: COMMONJS_NAMES } });

// esbuild splits only ESM. Converting its chunks lets the CommonJS entries share one copy of each class.
const { outputFiles } = await build({ ...library, outExtension: { '.js': '.cjs' }, write: false });
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, { format: 'cjs', platform: 'node' });
  writeFileSync(`dist/${basename(path)}`, code);
}

await build({
  ...common,
  entryPoints: ['lib/cli/bin.ts'],
  format: 'cjs',
  outfile: 'dist/bin.cjs',
  banner: { js: '#!/usr/bin/env node' },
});
chmodSync('dist/bin.cjs', 0o755);

cpSync('.build/schemas', 'dist/schemas', { recursive: true });
cpSync('node_modules/@marcbachmann/cel-js/LICENSE', 'dist/cel-js.LICENSE');
