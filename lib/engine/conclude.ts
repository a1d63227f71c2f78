import { forbidsBody, parseRetryAfter } from '../base/http/http';
import type { Call } from './call';
import { BadPageRequest } from './pagination/page-request';
import { listKeyOf } from './stages/serve';
import type { Outcome, PageMark, WireMark } from './verdict/exchange';
import type { World } from './world';

/** Adds the headers that every answer has, and leaves out a body that HTTP does not allow. */
export function finishReply(world: World, call: Call): void {
  const { reply } = call;
  if (!reply) return;
  const date = world.httpDate(call.serverNow);
  reply.headers = Object.assign(
    { date },
    world.limitHeaders.constant,
    call.limitHeaders,
    reply.headers,
  );
  if (forbidsBody(reply.status)) {
    reply.body = '';
    delete reply.headers['content-type'];
  }
}

/** Counts a request and shows it to the verdict, at the moment that the client gets its answer. */
export function record(world: World, call: Call, wire: WireMark | undefined): void {
  const { totals, verdict, setup } = world;
  const { entry, notes } = call;
  if (entry.outcome === 'served') totals.served++;
  if (entry.outcome === 'dropped') totals.dropped++;

  const page = notes.page ?? markOfFailedPage(call);
  entry.pageStart = page?.start;
  verdict.record({
    moment: { entry, answeredAt: call.now, latestId: totals.requests, wire },
    request: call.request,
    caller: call.requester?.account,
    credential: call.credential,
    counters: call.counters,
    announced: retryAfterOf(world, call) ?? notes.announced,
    page,
    grant: notes.grant,
    staleRefreshToken: notes.staleRefreshToken,
  });
  setup.onRequest?.(verdict.present(entry));
}

const LOSES_PAGE = new Set<Outcome>([
  'rate_limited',
  'injected_error',
  'fixture_error',
  'dropped',
  'aborted',
]);

function markOfFailedPage(call: Call): PageMark | undefined {
  const { asked } = call;
  if (!asked || asked instanceof BadPageRequest || !LOSES_PAGE.has(call.entry.outcome))
    return undefined;
  if (typeof asked.position !== 'number' || asked.backwards) return undefined;
  return { list: listKeyOf(call, asked), start: asked.position };
}

function retryAfterOf(
  { rules }: World,
  { entry, reply, serverNow }: Call,
): Call['notes']['announced'] {
  const value = reply?.headers[rules.retryAfterHeader];
  if (value === undefined || (entry.outcome === 'served' && reply!.status < 400)) return undefined;
  const waitMs = parseRetryAfter(value, serverNow);
  const name = rules.retryAfterHeader.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  return waitMs === undefined ? undefined : { waitMs, header: `${name}: ${value}` };
}
