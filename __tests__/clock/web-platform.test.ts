import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';

/** Loads the clock where there is nothing of Node: only the globals that a page has too. */
function inPage(program) {
  const { outputFiles } = buildSync({
    entryPoints: ['lib/clock/fake-clock.ts'],
    bundle: true,
    platform: 'browser',
    globalName: 'tapyr',
    write: false,
  });
  const page = {
    ...{ setTimeout, setInterval, clearTimeout, clearInterval },
    ...{ AbortController, AbortSignal, DOMException, MessageChannel, performance },
  };
  return runInNewContext(`${outputFiles[0].text}; (${program})(tapyr.createSteppedClock)`, page);
}

test('the clock runs without Node, and its timers are numbers', async () => {
  const seen = await inPage(`async (createClock) => {
    const clock = createClock({ start: new Date(0) });
    const seen = [];
    await clock.run(async () => {
      const mark = performance.now();
      const signal = AbortSignal.timeout(5000);
      const interval = setInterval(() => seen.push(Date.now()), 2000);
      await new Promise((resolve) => signal.addEventListener('abort', resolve));
      clearInterval(interval);
      seen.push(typeof interval, performance.now() - mark);
    });
    await clock.advance('1h');
    return [...seen, clock.now(), typeof process];
  }`);
  expect(seen).toEqual([2000, 4000, 'number', 5000, 3_605_000, 'undefined']);
});
