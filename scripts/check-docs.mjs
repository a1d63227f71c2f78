// Runs every `js` block of the README and the manual that starts with an import.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';

// Inside the package, where `tapyr-sim` resolves to its own build.
const FOLDER = '.build/docs';
const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const files = pages
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => {
    const blocks = readFileSync(page, 'utf8').matchAll(/^```js\n(import [^]*?)^```$/gm);
    return Array.from(blocks, ([, code], index) => {
      const file = `${FOLDER}/${basename(page, '.md')}-${index + 1}.mjs`;
      writeFileSync(file, code);
      return file;
    });
  });

if (!files.some((file) => file.includes('README')))
  throw new Error('the README has no code to run');
process.exitCode =
  spawnSync(process.execPath, ['--test', ...files], { stdio: 'inherit' }).status ?? 1;
