// Each program runs twice, on real timers and on fake ones, and must see the same.
import { AsyncLocalStorage } from 'node:async_hooks';
import timers from 'node:timers';
import promises from 'node:timers/promises';
import { promisify } from 'node:util';
import { createFakeClock } from 'tapyr-sim';

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const describeError = ({ name, code, message, cause }) => ({ name, code, message, cause });

async function outcomeOf(program) {
  const seen = [];
  try {
    return { seen, result: await program((value) => void seen.push(value)) };
  } catch (error) {
    return { seen, error: describeError(error) };
  }
}

async function compare(_, program) {
  const real = await outcomeOf(program);
  expect(real).not.toEqual({ seen: [], result: undefined });
  expect(await createFakeClock().run(() => outcomeOf(program))).toEqual(real);
}

const storage = new AsyncLocalStorage();

test.each(
  Object.entries({
    'arguments and this': () =>
      new Promise((resolve) => {
        const timer = setTimeout(
          function (...args) {
            resolve([this === timer, args]);
          },
          1,
          'a',
          2,
        );
      }),
    'an interval that clears itself through this': async (see) => {
      await new Promise((resolve) => {
        let round = 0;
        setInterval(function () {
          see(++round);
          if (round === 3) resolve(clearInterval(this));
        }, 1);
      });
      await after(5);
    },
    'promise callbacks between timers that are due together': async (see) => {
      setTimeout(() => Promise.resolve('between').then(see), 1);
      setTimeout(see, 1, 'second');
      await after(1);
    },
    'a timer set in an interval, before its next round': async (see) => {
      await new Promise((resolve) => {
        let round = 0;
        const interval = setInterval(() => {
          see('round');
          if (++round === 1) setTimeout(see, 2, 'inner');
          else resolve(clearInterval(interval));
        }, 2);
      });
    },
    'odd delays, which all mean 1 ms': async (see) => {
      for (const delay of [undefined, null, 0, -5, NaN, 'soon', '1', 1.9, {}]) {
        setTimeout(see, delay, String(delay));
      }
      await after(10);
    },
    'async context in a timeout, an interval and a signal': async (see) => {
      const look = () => see(storage.getStore());
      storage.run('timeout', () => setTimeout(look, 1));
      storage.run('interval', () =>
        setInterval(function () {
          look();
          this.close();
        }, 1),
      );
      storage.run('signal', () => AbortSignal.timeout(1)).addEventListener('abort', look);
      await storage.run('promise', () => promises.setTimeout(10).then(look));
    },
    'refresh, which moves a timer behind the others': async (see) => {
      const timer = setTimeout(see, 3, 'refreshed');
      setTimeout(see, 3, 'other');
      see(timer.refresh() === timer);
      await after(3);
    },
    'refresh after firing, and after clearing': async (see) => {
      const timer = setTimeout(see, 1, 'fired');
      await after(1);
      timer.refresh();
      await after(1);
      clearTimeout(timer);
      timer.refresh();
      await after(3);
    },
    'refresh from its own callback': async (see) => {
      await new Promise((resolve) => {
        let round = 0;
        setTimeout(function () {
          see(++round);
          if (round < 3) this.refresh();
          else resolve();
        }, 1);
      });
    },
    'every way to clear': async (see) => {
      const ways = [
        clearTimeout,
        clearInterval,
        timers.clearTimeout,
        (timer) => clearTimeout(+timer),
        (timer) => clearTimeout(`${timer}`),
        (timer) => timer.close(),
        (timer) => timer[Symbol.dispose](),
      ];
      ways.forEach((clear, index) => clear(setTimeout(see, 1, index)));
      for (const junk of [undefined, null, 0, 'x', {}, Symbol('x')]) clearTimeout(junk);
      setTimeout(see, 1, 'not cleared');
      await after(3);
    },
    'ref and unref': () => {
      const timer = setTimeout(() => {}, 1);
      return [timer.hasRef(), timer.unref().hasRef(), timer.ref().hasRef(), +timer === +timer];
    },
    'a callback that is a string': () => setTimeout('code', 1),
    'no callback': () => setInterval(),
    'a BigInt delay': () => setTimeout(() => {}, 1n),
    promisify: () => promisify(setTimeout)(1, 'value'),
    "a timeout signal's reason": async () => {
      const signal = AbortSignal.timeout(1);
      await after(5);
      signal.throwIfAborted();
    },
    'a negative timeout signal': () => AbortSignal.timeout(-1),
    'a fractional timeout signal': () => AbortSignal.timeout(1.5),
    'a timeout signal with no delay': () => AbortSignal.timeout(),
  }),
)('callback timers: %s', compare);

function abortedSoon() {
  const controller = new AbortController();
  setTimeout(() => controller.abort('why'), 1);
  return { signal: controller.signal };
}

test.each(
  Object.entries({
    'a value': () => promises.setTimeout(1, 'value', { ref: true }),
    'no arguments': async () => [await promises.setTimeout()],
    'a delay that is a string': () => promises.setTimeout('1', 'value'),
    'an abort before': () => promises.setTimeout(1, 0, { signal: AbortSignal.abort('why') }),
    'an abort during': () => promises.setTimeout(60_000, 0, abortedSoon()),
    'null options': () => promises.setTimeout(1, 0, null),
    'a signal that is none': () => promises.setTimeout(1, 0, { signal: 5 }),
    'a ref that is no boolean': () => promises.setTimeout(1, 0, { ref: 'yes' }),
    'an interval, left by break': async (see) => {
      let round = 0;
      for await (const value of promises.setInterval(1, 'tick')) {
        see(value);
        if (++round === 3) break;
      }
    },
    'an interval that makes up for missed rounds at once': async (see) => {
      const rounds = promises.setInterval(1, 'tick');
      await rounds.next();
      for (let wait = 0; wait < 4; wait++) await after(2);
      const timer = setTimeout(see, 1, 'a timer');
      see([await rounds.next(), await rounds.next()]);
      clearTimeout(timer);
      await rounds.return();
    },
    'an aborted interval': () => promises.setInterval(60_000, 0, abortedSoon()).next(),
    'an interval with bad options': () => promises.setInterval(1, 0, 'fast').next(),
    'scheduler.wait and yield': async () => [
      await promises.scheduler.wait(1),
      await promises.scheduler.yield(),
    ],
    'an aborted scheduler.wait': () => promises.scheduler.wait(60_000, abortedSoon()),
  }),
)('timers/promises: %s', compare);

test('scheduler.wait and an interval of promises take simulated time', async () => {
  const clock = createFakeClock({ start: new Date(0) });
  const times = await clock.run(async () => {
    await promises.scheduler.wait(3_600_000);
    const seen = [];
    for await (const start of promises.setInterval(1000, Date.now())) {
      if (seen.push(Date.now() - start) === 3) return seen;
      await after(400);
    }
  });
  expect([times, clock.now()]).toEqual([[1000, 2000, 3000], 3_603_000]);
});
