// The client that the Hono, MSW and Express examples sweep. It has one bug that real clients ship.
const ATTEMPTS = 3;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export async function listOrders({ baseUrl, fetch }) {
  const orders = [];
  for (let page = 1; ; page++) {
    const batch = await getPage(fetch, `${baseUrl}/orders?page=${page}`);
    if (batch.length === 0) return orders;
    orders.push(...batch);
  }
}

async function getPage(fetch, url) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const response = await fetch(url);
    if (response.ok) return response.json();
    await pause(1000 * 2 ** attempt);
  }
  // The bug: a page that never came looks like the end of the list.
  return [];
}

const ORDERS = Array.from({ length: 25 }, (_, index) => ({ id: index + 1 }));

/** What each example's own API answers. */
export const pageOfOrders = (page) => ORDERS.slice((page - 1) * 10, page * 10);
