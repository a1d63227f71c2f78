// A small part of Shopify's Admin API. graphql-js gives the answers, and the simulator adds the key
// and the bucket of cost points. Pass `store` to createSimulator or to sweep.
import { buildSchema, graphql, parse, valueFromASTUntyped, visit } from 'graphql';

const BUCKET = 1000;
const RESTORE_RATE = 50;
const LARGEST_PAGE = 250;

const schema = buildSchema(`
  type Query { products(first: Int!, after: String): ProductConnection }
  type ProductConnection { nodes: [Product!]!, pageInfo: PageInfo! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type Product { id: ID, title: String, totalInventory: Int }
`);

export const PRODUCTS = Array.from({ length: 1100 }, (_, index) => ({
  id: `gid://shopify/Product/${index + 1}`,
  title: `Product ${index + 1}`,
  totalInventory: (index * 7) % 40,
}));

function products({ first, after }, bill) {
  if (first < 1 || first > LARGEST_PAGE) throw new Error(`first must be from 1 to ${LARGEST_PAGE}`);
  const start = after ? Number(atob(after)) : 0;
  const nodes = PRODUCTS.slice(start, start + first);
  const end = start + nodes.length;
  bill.actualQueryCost += 2 + nodes.length;
  return { nodes, pageInfo: { hasNextPage: end < PRODUCTS.length, endCursor: btoa(end) } };
}

/** A connection costs 2, and 1 for each node that it might give. */
function requestedCostOf({ query, variables }) {
  let cost = 0;
  visit(parse(query), {
    Argument({ name, value }) {
      if (name.value === 'first') cost += 2 + valueFromASTUntyped(value, variables);
    },
  });
  return cost;
}

async function backend(request) {
  const { query, variables, operationName } = await request.json();
  const bill = { actualQueryCost: 0 };
  const result = await graphql({
    schema,
    source: query,
    variableValues: variables,
    operationName,
    rootValue: { products },
    contextValue: bill,
  });
  if (!result.data) return Response.json(result);
  const cost = { requestedQueryCost: requestedCostOf({ query, variables }), ...bill };
  return Response.json({ ...result, extensions: { cost } });
}

/** Shopify refuses with a 200. `{#name}` is filled in as a number. */
const failure = (message, code) => ({
  status: 200,
  body: {
    errors: [{ message, extensions: { code } }],
    extensions: {
      cost: {
        requestedQueryCost: '{#cost}',
        actualQueryCost: null,
        throttleStatus: {
          maximumAvailable: '{#max}',
          currentlyAvailable: '{#remaining}',
          restoreRate: RESTORE_RATE,
        },
      },
    },
  },
});

export const store = {
  backend,
  provider: {
    name: 'shopify',
    baseUrl: 'https://shop.test/admin/api/2026-10',
    auth: { header: { name: 'X-Shopify-Access-Token', value: 'sim-api-key' } },
    limits: [
      {
        name: 'cost',
        rate: `${RESTORE_RATE}/s`,
        burst: BUCKET,
        // What a query asks for must fit before it runs. What it did not use comes back afterwards.
        cost: ({ request }) => requestedCostOf(request.body),
        finalCost: ({ response }) => response.body.extensions?.cost.actualQueryCost ?? 0,
        refusal: { ...failure('Throttled', 'THROTTLED'), retryAfter: 'none' },
        tooCostly: failure('Query cost is {cost}, and the most is {max}.', 'MAX_COST_EXCEEDED'),
      },
    ],
    errors: {
      authFailed: { body: { errors: 'Invalid API key or access token' } },
      injected: { body: { errors: '{message}' } },
    },
  },
};
