import { simulate } from './simulate';

export async function findingsOf(api, client) {
  const simulated = simulate(api);
  await simulated.clock.run(() => client(simulated), { seed: 1 });
  return simulated.sim.findings();
}

export const rulesOf = async (api, client) =>
  (await findingsOf(api, client)).map(({ rule }) => rule);

/** Sends each path in turn. Anything else in the script is a pause. */
export const script =
  (...lines) =>
  async ({ json, clock }) => {
    for (const line of lines) {
      if (String(line).startsWith('/')) await json(line).catch(() => {});
      else await clock.sleep(line);
    }
  };

/** Runs a client from each of these times. */
export const startingAt = (starts, client) => (simulated) =>
  Promise.all(
    starts.map(async (startMs, index) => {
      if (startMs > 0) await simulated.clock.sleep(startMs);
      await client(simulated, index);
    }),
  );
