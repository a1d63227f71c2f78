import { setRawJson } from '../../base/json/raw-json';

/** No valid JSON holds a bare NUL, so it can mark the holes. */
const HOLE = '\0';

/** A JSON document with holes, to be filled for each page without parsing it again. */
export class Envelope {
  /** Text at the even places, and the number of a hole at the odd ones. */
  private readonly parts: string[];

  /** Each path is dotted. The empty path is the whole document. */
  constructor(json: string, paths: readonly string[]) {
    const marked = paths.reduce(
      (document, path, hole) => setRawJson(document, splitPath(path), HOLE + hole + HOLE),
      json,
    );
    this.parts = marked.split(HOLE);
  }

  /** Takes the JSON for each hole, in the order of the paths. */
  fill(values: readonly string[]): string {
    let json = '';
    this.parts.forEach((part, index) => (json += index % 2 ? values[Number(part)] : part));
    return json;
  }
}

export function splitPath(path: string): string[] {
  return path === '' ? [] : path.split('.');
}
