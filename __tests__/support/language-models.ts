import fc from 'fast-check';
import { createFakeClock, createSimulator } from 'tapyr-sim';

/** Sends JSON to a provider, and gives the whole answer, with a stream cut into its events. */
export function startProvider(provider, baseUrl, options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider, baseUrl, clock, ...options });

  async function exchange(path, body, init = {}) {
    const response = await sim.fetch(baseUrl + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: 'Bearer sim-api-key', 'content-type': 'application/json' },
      body: JSON.stringify(body),
      ...init,
    });
    const text = await response.text();
    const headers = Object.fromEntries(response.headers);
    const isStream = headers['content-type'].startsWith('text/event-stream');
    return {
      status: response.status,
      headers,
      ...(isStream ? { events: eventsIn(text) } : { body: JSON.parse(text) }),
    };
  }
  const send = (...request) => clock.run(() => exchange(...request));
  return { clock, sim, exchange, send };
}

function eventsIn(text) {
  return Array.from(text.matchAll(/^(?:event: (.*)\n)?data: (.*)\n\n/gm), ([, name, data]) => ({
    name,
    data: data === '[DONE]' ? data : JSON.parse(data),
  }));
}

const anyText = fc.string({ unit: 'grapheme', maxLength: 40 });

/** Messages whose content is text, a list of parts, or absent, as beside a call of a tool. */
export const anyMessages = fc.array(
  fc.record({
    role: fc.constantFrom('user', 'assistant'),
    content: fc.oneof(
      anyText,
      fc.constant(null),
      fc.array(
        fc.oneof(
          fc.record({ type: fc.constant('text'), text: anyText }),
          fc.constant({ type: 'image' }),
        ),
        {
          maxLength: 3,
        },
      ),
    ),
  }),
  { minLength: 1, maxLength: 3 },
);

export const byteWidthsIn = (text) =>
  [...new Set(Array.from(text, (character) => Buffer.byteLength(character)))].sort();
