import { createSimulator } from 'tapyr-sim';

const PRODUCTS = ['Kettle', 'Lamp', 'Rug', 'Teapot', 'Stool', 'Mirror', 'Vase', 'Clock', 'Shelf'];

/** An API whose second request is refused for five seconds, and which then goes down for two. */
export function simulateOrders({ clock, onRequest }) {
  return createSimulator({
    provider: {
      baseUrl: 'https://shop.test',
      pagination: 'link_header',
      resources: {
        '/orders': { items: PRODUCTS.map((product, index) => ({ id: index + 1, product })) },
      },
    },
    scenario: {
      steps: [
        { errors: { nth: 2, status: 429, headers: { 'Retry-After': '5' } } },
        { errors: { nth: 3, status: 503, lasting: '2s' } },
      ],
    },
    clock,
    onRequest,
  });
}
