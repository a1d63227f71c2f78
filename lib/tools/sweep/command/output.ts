import { createHash } from 'node:crypto';
import { createReadStream, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { MIB } from '../../../base/bounds';
import { escapeRegExp } from '../../../base/text/regexp';

const MASK = '[masked]';
const MOST_KEPT_CHARS = MIB;
const MOST_KEPT_FILES = 200;

/** Blanks what changes from run to run anyway. Undefined drops a line that is all masked. */
export type Mask = (line: string) => string | undefined;

export function maskOf(
  patterns: readonly RegExp[],
  literals: Readonly<Record<string, string>>,
): Mask {
  return (line) => {
    const named = Object.entries(literals).reduce(
      (text, [name, literal]) => text.replaceAll(literal, name),
      line,
    );
    const masked = patterns.reduce(
      (text, pattern) => text.replace(pattern, (match) => match && MASK),
      named,
    );
    return masked === MASK ? undefined : masked;
  };
}

/** Masked text, in bounded memory: past `room`, and for what is no text, a digest stands in. */
export async function readOutput(
  chunks: AsyncIterable<Buffer>,
  mask: Mask,
  room = MOST_KEPT_CHARS,
): Promise<string> {
  const decoder = new StringDecoder();
  const rest = createHash('sha256');
  let kept = '';
  let pending = '';
  let hasRest = false;
  let isBinary: boolean | undefined;

  function take(line: string, ending: string): void {
    const masked = mask(line.replace(/\r$/, ''));
    if (masked === undefined) return;
    hasRest ||= kept.length + masked.length > room;
    if (hasRest) rest.update(masked + ending);
    else kept += masked + ending;
  }

  for await (const chunk of chunks) {
    if ((isBinary ??= chunk.includes(0))) {
      hasRest = true;
      rest.update(chunk);
      continue;
    }
    const lines = decoder.write(chunk).split('\n');
    lines[0] = pending + lines[0];
    pending = lines.pop()!;
    for (const line of lines) take(line, '\n');
    // In pieces of one size, so that the digest does not depend on how the pipe cut the line.
    for (; pending.length > MOST_KEPT_CHARS; pending = pending.slice(MOST_KEPT_CHARS))
      take(pending.slice(0, MOST_KEPT_CHARS), '');
  }
  take(pending + decoder.end(), '');
  return hasRest ? `${kept}[more, with the digest ${rest.digest('hex').slice(0, 16)}]` : kept;
}

/** The files of a run's folder, each under a name such as `file orders.json`. */
export async function readFolder(folder: string, mask: Mask): Promise<Record<string, string>> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const files: Record<string, string> = {};
  const others = createHash('sha256');
  let room = MOST_KEPT_CHARS;

  for (const [index, path] of entries
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .entries()) {
    const name = `file ${mask(relative(folder, path)) ?? MASK}`;
    const text = await readOutput(createReadStream(path), mask, room);
    room = Math.max(0, room - text.length);
    // Masks may give two files one name.
    if (index < MOST_KEPT_FILES) files[name] = (files[name] ?? '') + text;
    else others.update(`${name}\0${text}\0`);
  }
  return entries.length > MOST_KEPT_FILES
    ? { ...files, 'other files': others.digest('hex') }
    : files;
}

/** A pattern for the word in which the first changed line of a diff differs. */
export function suggestMask(difference: readonly string[]): string | undefined {
  const [before, after] = ['-', '+'].map(
    (mark) =>
      difference
        .find((line) => line.startsWith(mark))
        ?.slice(1)
        .match(/[\w:.+-]+/g) ?? [],
  );
  const word = before!.find((one, index) => one !== after![index]);
  if (word === undefined || after!.length === 0) return undefined;
  if (/^[\da-f-]{16,}$/i.test(word)) return `[\\da-fA-F-]{${word.length}}`;
  if (!/\d/.test(word)) return undefined;
  return word
    .split(/(\d+)/)
    .map((piece, index) => (index % 2 ? digitsLike(piece, word) : escapeRegExp(piece)))
    .join('');
}

/** A bare number needs its length, or the pattern would mask every number. */
function digitsLike(digits: string, word: string): string {
  return digits === word ? `\\b\\d{${digits.length}}\\b` : '\\d+';
}
