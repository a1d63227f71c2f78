import { TapyrSimError } from '../../base/errors';

/** A template that does not parse or does not run, and where. */
export class TemplateError extends TapyrSimError {
  override name = 'TemplateError';

  constructor(
    readonly reason: string,
    readonly line: number,
    readonly column: number,
  ) {
    super(`${line}:${column}: ${reason}`);
  }
}

/** Thrown by a function to end the rendering on purpose. It passes through without a position. */
export class TemplateExit extends Error {}
