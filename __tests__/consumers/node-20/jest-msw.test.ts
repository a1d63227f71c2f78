import { setupServer } from 'msw/node';
import { createSimulator } from 'tapyr-sim';

test('sim.handlers mount in msw 2', async () => {
  const sim = createSimulator({ provider: 'meraki-dashboard', baseUrl: 'https://meraki.test/v1' });
  const server = setupServer(...sim.handlers);
  server.listen({ onUnhandledRequest: 'error' });
  const response = await fetch(`${sim.baseUrl}/organizations`).finally(() => server.close());
  expect(await response.json()).toEqual({ errors: ['Missing API key'] });
});
