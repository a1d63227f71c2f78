import { setupServer } from 'msw/node';

/** Each opens a simulator, and gives the client's `fetch` and `baseUrl`. */
export const DOORS = {
  fetch: (sim) => ({ fetch: sim.fetch, baseUrl: sim.baseUrl, close: () => {} }),
  msw(sim) {
    const server = setupServer(...sim.handlers);
    server.listen({ onUnhandledRequest: 'error' });
    return { fetch, baseUrl: sim.baseUrl, close: () => server.close() };
  },
  server: async (sim) => ({ fetch, ...(await sim.listen({ port: 0 })) }),
};
