import { parseEnv } from 'node:util';
import { isFile, readTextFile } from '../core/text-file';
import type { Problem } from '../documents/problems';

/** Reads KEY=VALUE lines. A package whose API needs no secrets may have no such file. */
export function readEnvFile(file: string, problems: Problem[]): Record<string, string | undefined> {
  const lines = isFile(file) ? readTextFile(file).split('\n') : [];
  // Line by line, because Node's parser takes a line without "=" for the start of the next key.
  const variables = lines.flatMap((rawLine, index) => {
    const line = rawLine.trim();
    if (line === '' || line.startsWith('#')) return [];
    if (/^(export\s+)?[A-Za-z_]\w*\s*=/.test(line))
      return Object.entries(parseEnv(line.replace(/\s*=\s*/, '=')));
    problems.push({ file, line: index + 1, column: 1, message: 'write each line as KEY=VALUE' });
    return [];
  });
  return Object.fromEntries(variables);
}
