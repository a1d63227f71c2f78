import { FixtureError } from '../../backends/fixtures/fixture-error';
import { ObjectNotFound } from '../../backends/fixtures/helpers';
import type { ServedRoute } from '../../backends/fixtures/served-route';
import { messageOf } from '../../base/errors';
import { jsonReply, type PlainReply } from '../../base/http/http';
import type { PageOddity } from '../../formats/kinds/scenario';
import type { Call } from '../call';
import { BadPageRequest, type PageRequest } from '../pagination/page-request';
import type { World } from '../world';
import { refundNotModified } from './admit';

/** Answers from the route's fixture. */
export function serve(
  world: World,
  call: Call,
  route: ServedRoute,
  oddity: PageOddity | undefined,
): Call {
  const { request, phase, asked } = call;
  const occasion = {
    request,
    vars: call.entry.vars,
    now: (phase.dataFrozenAt ?? call.now) + phase.skewMs,
    limits: () => world.limitHeaders.statesFor(call),
  };
  const replaced = phase.fixtures.findLast(
    ([name]) => name === route.name || name === route.route.path,
  );

  let served: ReturnType<ServedRoute['serve']>;
  try {
    served = route.serve({ occasion, asked, oddity, fixturePath: replaced?.[1] });
  } catch (error) {
    if (error instanceof ObjectNotFound)
      return call.end('not_found', world.answers.failure('objectNotFound', request));
    return failFixture(
      call,
      error instanceof FixtureError ? error : new FixtureError(route.name, messageOf(error)),
    );
  }
  if (served instanceof BadPageRequest) {
    const { param, message, isCursor } = served;
    return call.end(
      'bad_request',
      world.answers.failure(isCursor ? 'badCursor' : 'badRequest', request, { param, message }),
    );
  }

  const { status, headers, body, etag, page } = served;
  // Not a spread: V8 is several times slower to add properties to the copy that a spread makes.
  const reply = { status, headers: Object.assign({}, headers), body };
  if (page) {
    const list = listKeyOf(call, asked as PageRequest);
    call.notes.page = { list, start: page.start, received: page.received };
  }
  if (etag !== undefined) applyEtag(world, call, reply, etag);
  return call.end(reply.status === 404 ? 'not_found' : 'served', reply);
}

function failFixture(call: Call, { message, file, line, reason }: FixtureError): Call {
  call.entry.cause = message;
  return call.end(
    'fixture_error',
    jsonReply(500, { error: 'fixture_failed', message, file, line, cause: reason }),
  );
}

/** The same for every page that one caller reads of one list. */
export function listKeyOf(call: Call, { filters }: PageRequest): string {
  return `${call.requester!.account} ${call.request.path}?${filters}`;
}

function applyEtag(world: World, call: Call, reply: PlainReply, etag: string): void {
  const { method, headers } = call.request;
  if (method !== 'GET' && method !== 'HEAD') return;
  reply.headers.etag = etag;

  const known = headers['if-none-match']?.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (!known?.includes(etag) && !known?.includes('*')) return;
  reply.status = 304;
  refundNotModified(world, call);
}
