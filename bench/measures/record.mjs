import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { record } from '../../dist/collector.mjs';
import { compare, interleave, milliseconds } from '../rounds.mjs';

const PAGE_SIZE = 500;

const documentOf = (kind, metadata, spec) => ({
  apiVersion: 'tapyr/v1alpha1',
  kind,
  metadata,
  spec,
});
const config = [
  documentOf('Provider', { name: 'fleet', version: '1.0.0' }, { baseURL: 'https://fleet.test' }),
  documentOf('Account', { name: 'main' }, { provider: 'fleet' }),
  documentOf(
    'Job',
    { name: 'routers' },
    {
      account: 'main',
      request: { path: '/routers' },
      pagination: {
        type: 'offset',
        maxPages: 1000,
        offset: { offsetParam: 'offset', limitParam: 'limit', pageSize: PAGE_SIZE },
      },
      extract: { metrics: [{ name: 'router_up', value: '1' }] },
    },
  ),
];

/** Names and serials that start alike, which is the hard case for the search of replaced values. */
const routerOf = (n) => ({
  id: 1_000_000 + n,
  name: `Router number ${n}`,
  serial: `SERIAL-NO-${n}`,
  note: `Installed beside Router number ${n >> 1}`,
});

const recordingOf = (count) => async () => {
  const routers = Array.from({ length: count }, (_, n) => routerOf(n));
  async function fetch(url) {
    const offset = Number(new URL(url).searchParams.get('offset'));
    return Response.json(routers.slice(offset, offset + PAGE_SIZE));
  }
  const folder = mkdtempSync(join(tmpdir(), 'tapyr-sim-bench-'));
  globalThis.gc();
  try {
    return await milliseconds(async () => {
      const { files, failures } = await record({ config, fetch, out: join(folder, 'recording') });
      if (files !== count / PAGE_SIZE + 1) throw new Error(`${files} pages: ${failures}`);
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
};

const results = await interleave(3, {
  'a recording of 50,000': recordingOf(50_000),
  'one of 5,000': recordingOf(5_000),
});

const row = compare(results, 'a recording of 50,000', 'one of 5,000', 'ms', { atMost: 12 });
console.log(JSON.stringify([row]));
