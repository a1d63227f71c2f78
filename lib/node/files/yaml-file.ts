import type { Document, YAMLError } from 'yaml';
import { BOUNDS, formatCount } from '../../base/bounds';
import { messageOf } from '../../base/errors';
import { TOO_DEEP, checkDepth } from '../../formats/depth';
import { loadYaml } from '../../formats/parsers';
import { type FieldPath, type Located, Place } from '../../formats/place';
import type { Problem } from '../../formats/problems';
import { readTextFile } from './text-file';

/** Reads the documents of a YAML file. What does not parse is reported and left out. */
export function readYamlFile(
  file: string,
  problems: Problem[],
  options: { maxBytes?: number; rewrite?: (text: string) => string } = {},
): Located<unknown>[] {
  const read = readOrReport(file, problems, options.maxBytes ?? BOUNDS.documentBytes);
  if (read === undefined) return [];
  // YAML ends a line at a lone CR, and the parser does not.
  const text = read.replaceAll('\r', '\n');
  return parseYaml(options.rewrite?.(text) ?? text, file, problems);
}

export function readOrReport(
  file: string,
  problems: Problem[],
  maxBytes?: number,
): string | undefined {
  try {
    return readTextFile(file, maxBytes);
  } catch (error) {
    problems.push({ file, message: messageOf(error).slice(`${file}: `.length) });
    return undefined;
  }
}

function parseYaml(text: string, file: string, problems: Problem[]): Located<unknown>[] {
  const { LineCounter, parseAllDocuments } = loadYaml();
  const lineCounter = new LineCounter();
  const positionOf = (offset: number): { line: number; column: number } => {
    const { line, col } = lineCounter.linePos(offset);
    return { line, column: col };
  };

  // Plain errors, because the pretty ones quote the source, which may hold a secret.
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true });
  return documents.flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const position = positionOf(error.pos[0]);
      const line = text.split('\n')[position.line - 1] ?? '';
      problems.push({ file, ...position, message: explain(error, line) });
      return [];
    }
    const place = new Place({
      file,
      problems,
      malformed: [],
      locate: (path, part) => positionOf(offsetOf(document, path, part)),
    });
    const value = place.attempt(() => valueOf(document));
    return value === undefined || value === null ? [] : [{ value, place }];
  });
}

function explain({ code, message }: YAMLError, line: string): string {
  if (/(^\s*-?|:)\u00a0/.test(line)) return 'this line has a no-break space; type a plain one';
  if (code === 'TAB_AS_INDENT') return 'this line is indented with a tab; YAML takes spaces only';
  if (code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  if (code === 'DUPLICATE_KEY') return 'this key is written twice; keep one';
  if (code === 'BLOCK_AS_IMPLICIT_KEY') {
    return 'check the indentation here, and put a value that holds ": " in quotes';
  }
  return `invalid YAML: ${message.replace(/: ".*"$/s, '')}`;
}

function valueOf(document: Document): unknown {
  // A 64-bit id in a route's `body` stays exact.
  loadYaml().visit(document, {
    Scalar(_, node) {
      const isRounded = Number.isInteger(node.value) && !Number.isSafeInteger(node.value);
      if (isRounded && /^-?\d+$/.test(node.source ?? '')) node.value = BigInt(node.source!);
    },
  });

  let value: unknown;
  try {
    value = document.toJS({ maxAliasCount: BOUNDS.yamlAliases });
  } catch (error) {
    if (!messageOf(error).includes('alias count')) throw error;
    const limit = formatCount(BOUNDS.yamlAliases);
    throw new Error(`aliases expand past the limit of ${limit}`, { cause: error });
  }
  checkDepth(value);
  return value;
}

/** The start of the deepest node that exists on the path. */
function offsetOf(document: Document, path: FieldPath, part: 'key' | 'value'): number {
  const { isAlias, isMap, isNode, isScalar, isSeq } = loadYaml();
  let node: unknown = document.contents;
  let key: unknown;
  for (const step of path) {
    const container = isAlias(node) ? node.resolve(document) : node;
    const pair = isMap(container)
      ? container.items.find((item) => isScalar(item.key) && String(item.key.value) === step)
      : undefined;
    const child = isSeq(container) ? container.items[Number(step)] : (pair?.value ?? pair?.key);
    if (!child) break;
    node = child;
    key = pair?.key;
  }
  const target = part === 'key' && key ? key : node;
  return (isNode(target) ? target.range?.[0] : undefined) ?? 0;
}
