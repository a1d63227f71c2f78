import { basename, resolve } from 'node:path';
import { checkIsEmpty, fillFolder } from '../../node/files/empty-folder';
import { lintProvider } from '../contract/lint';
import { Recording } from '../record/recording';
import { filesFromRecording } from './from-recording';
import { readmeOf, starterFiles } from './starter';

function providerNameOf(directory: string): string {
  const unaccented = basename(resolve(directory)).normalize('NFD').replace(/\p{M}/gu, '');
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? ['my', 'api'];
  return words.join('-').slice(0, 63).replace(/-$/, '');
}

/** Writes a new package, from a recording or else a small starter. Resolves to the provider's name. */
export async function initProvider(
  directory: string,
  { fromRecording, warn }: { fromRecording?: string; warn: (message: string) => void },
): Promise<string> {
  checkIsEmpty(directory);
  const name = providerNameOf(directory);
  const files =
    fromRecording === undefined
      ? { ...starterFiles(name), 'README.md': readmeOf(name) }
      : filesFromRecording(name, new Recording(fromRecording), warn);
  await fillFolder(directory, Object.entries(files), (draft) =>
    lintProvider(draft, { update: true }),
  );
  return name;
}
