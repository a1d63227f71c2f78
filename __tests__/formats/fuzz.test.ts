import fc from 'fast-check';
import { createFakeClock, DocumentError, TapyrSimError } from 'tapyr-sim';
import { rendering } from '../support/render';
import { numbers, PING, simulate } from '../support/simulate';

const RUNS = { seed: 2026, numRuns: 1000 };
/** What JavaScript itself says when code trips over its input. */
const CRASH =
  /undefined|Cannot (read|convert|mix)|not a function|not iterable|call stack|Invalid (array|time|count|code)/;

const soupOf = (pieces, maxLength = 12) =>
  fc
    .array(
      fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...pieces) }, fc.string({ maxLength: 2 })),
      { maxLength },
    )
    .map((parts) => parts.join(''));

test('any Go template renders, or fails with its line and a clean cause', () => {
  const words = `if else end range with define template block break continue nil true not and or len
    index slice eq lt print printf html js call json add div seq ts items last . $ $x := = , | ( )
    .vars .now .inventory.sites "a" "%5.2f%v%q" \`b\` 'c' 0 -1 1e9 0x1F 1.5 9223372036854775807 /* */ "`;
  const action = soupOf(
    words.split(/\s+/).map((word) => `${word} `),
    6,
  ).map((inside) => `{{${inside}}}`);
  const piece = fc.oneof(
    { weight: 5, arbitrary: action },
    soupOf(['{{', '}}', '{{- ', ' -}}', '\n', '{{end}}'], 2),
  );
  return fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 3 }), async (pieces) => {
      const response = await rendering('tmpl', pieces.join('')).get('/r/x');
      if (response.ok) return;
      const { line, cause } = await response.json();
      expect(line).toBeGreaterThan(0);
      expect(cause.replace(/undefined variable/, '')).not.toMatch(CRASH);
    }),
    RUNS,
  );
});

test('any duration moves the clock forward, or is refused with advice', () =>
  fc.assert(
    fc.asyncProperty(
      soupOf([...'0159.+- hmsd', 'ms', 'µs', 'ns', '99999999999'], 6),
      async (text) => {
        const clock = createFakeClock({ start: new Date(0) });
        await clock.advance(text).catch((error) => expect(error).toBeInstanceOf(TapyrSimError));
        expect(Number.isSafeInteger(clock.now()) && clock.now() >= 0).toBe(true);
      },
    ),
    RUNS,
  ));

test('any glob matches as its regular expression would', () => {
  const path = '/ab/{b}/a';
  const segment = fc.oneof(
    fc.constant('**'),
    fc.stringMatching(/^(a|b|\{b\}|\*a|\*|\.){1,2}$/).filter((text) => text !== '**'),
  );
  const asPattern = (part) =>
    part === '**' ? '(/[^/]+)*' : `/${part.replace(/[{}.]/g, '\\$&').replaceAll('*', '[^/]*')}`;
  return fc.assert(
    fc.asyncProperty(fc.array(segment, { minLength: 1, maxLength: 4 }), async (parts) => {
      const appliesTo = { endpoints: [`/${parts.join('/')}`] };
      const { status } = simulate({
        provider: { limits: [{ name: 'none', kind: 'concurrency', max: 0, appliesTo }] },
        simulation: { routes: [{ ...PING, path }] },
      });
      const matches = new RegExp(`^${parts.map(asPattern).join('')}$`).test(path);
      expect(await status('/ab/1/a')).toBe(matches ? 429 : 200);
    }),
    RUNS,
  );
});

test('any cursor that the server did not hand out is a 400', async () => {
  const pagination = { type: 'cursor', cursor: { param: 'after', pageSize: 2 } };
  const { get, status } = simulate({
    simulation: { routes: [{ path: '/ping', pagination, response: { body: numbers(9) } }] },
  });
  const cursor = (await get()).headers.get('x-next-cursor');
  const damaged = fc
    .tuple(fc.nat(cursor.length - 1), fc.string({ unit: 'binary', minLength: 1, maxLength: 3 }))
    .map(([at, text]) => cursor.slice(0, at) + text + cursor.slice(at + 1))
    .filter((text) => text !== cursor);
  await fc.assert(
    fc.asyncProperty(damaged, async (text) => {
      expect(await status(`/ping?after=${encodeURIComponent(text)}`)).toBe(400);
    }),
    RUNS,
  );
});

test('any value at any place of a document loads, or is a DocumentError', () => {
  const specs = () => ({
    provider: {
      auth: { type: 'header', header: { name: 'X-Key', value: { secret: 'key' } } },
      pagination: { type: 'page', page: { pageParam: 'p' } },
      limits: [
        { name: 'a', kind: 'quota', max: 1, window: { rolling: '1h' }, scope: { by: ['account'] } },
      ],
    },
    simulation: {
      auth: { accept: { header: ['k'] } },
      inventory: { sets: [{ name: 's', count: 1 }] },
      headers: { Left: 'limit:a.remaining' },
      routes: [
        { path: '/a', pagination: 'page', response: { items: { set: 's', template: 't' } } },
      ],
    },
    steps: [
      { at: '1s', limits: { a: { max: 2 } }, errors: { routes: ['/a'] }, inventory: { s: 2 } },
    ],
  });
  const placesIn = (node) =>
    typeof node === 'object'
      ? Object.keys(node).flatMap((key) => [[node, key], ...placesIn(node[key])])
      : [];
  return fc.assert(
    fc.property(fc.nat(), fc.jsonValue({ maxDepth: 2 }), (choice, value) => {
      const damaged = specs();
      const places = Object.values(damaged).flatMap(placesIn);
      const [node, key] = places[choice % places.length];
      node[key] = value;
      try {
        simulate({ ...damaged, fixtures: { t: '1' } });
      } catch (error) {
        expect(error).toBeInstanceOf(DocumentError);
        expect(error.message).not.toMatch(CRASH);
      }
    }),
    RUNS,
  );
});
