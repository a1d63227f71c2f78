import type * as Msw from 'msw';
import { messageOf, TapyrSimError } from '../base/errors';
import { escapeRegExp } from '../base/text/regexp';
import type { Core } from '../engine/core';
import { FindingsError } from '../engine/verdict/finding';
import { loadLazily } from '../node/lazy-module';
import { readRequest, respond } from './web';

function loadMsw(): typeof Msw {
  try {
    return loadLazily<typeof Msw>('msw');
  } catch (cause) {
    throw new TapyrSimError(
      'sim.handlers needs the msw package, which did not load. Install it; under Jest, also add ' +
        'the transform from docs/testing.md; or use sim.fetch, which needs neither. ' +
        `(${messageOf(cause).split('\n')[0]})`,
      { cause },
    );
  }
}

/** One catch-all for the origin, since MSW tries its handlers one by one. */
export function createHandlers(core: Core): Msw.RequestHandler[] {
  const { http } = loadMsw();
  const { origin, foreignTokenUrl } = core.setup.address;

  // A plain Response, because msw 2's HttpResponse puts cookies into a process-wide jar.
  async function resolve({ request }: { request: Request }): Promise<Response> {
    try {
      return (await respond(core, await readRequest(request))) ?? Response.error();
    } catch (error) {
      if (request.signal.aborted || error instanceof FindingsError) return Response.error();
      throw error;
    }
  }

  // Patterns without groups: MSW would decode a wildcard, and throw on bad percent-encoding.
  const prefixes = foreignTokenUrl === undefined ? [`${origin}/`] : [`${origin}/`, foreignTokenUrl];
  return prefixes.map((prefix) => http.all(new RegExp(`^${escapeRegExp(prefix)}`), resolve));
}
