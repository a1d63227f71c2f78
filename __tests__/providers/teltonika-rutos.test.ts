import { createFakeClock, createSimulator } from 'tapyr-sim';

const BASE = 'https://router.test/api';
const BAD_TOKEN = '401 {"success":false,"errors":[{"code":123,"error":"Invalid token"}]}';

function rutos(options = {}) {
  const clock = createFakeClock();
  const sim = createSimulator({ provider: 'teltonika-rutos', baseUrl: BASE, clock, ...options });

  const logIn = (username = 'admin', password = 'sim-password') =>
    sim.fetch(`${BASE}/login`, { method: 'POST', body: JSON.stringify({ username, password }) });

  async function session(username) {
    const { token } = (await (await logIn(username)).json()).data;
    const send = (path, method) =>
      sim.fetch(BASE + path, { method, headers: { authorization: `Bearer ${token}` } });
    async function read(path) {
      await clock.advance('1s');
      return (await (await send(path)).json()).data;
    }
    return { send, read };
  }
  return { clock, sim, logIn, session };
}

const wire = async (response) => `${response.status} ${await response.text()}`;

describe('sessions', () => {
  test('a login answers with the user, a token and its lifetime', async () => {
    expect(await wire(await rutos().logIn())).toMatch(
      /^200 {"success":true,"data":{"username":"admin","token":"\w+","expires":299}}$/,
    );
  });

  test('a wrong password and a missing token have codes of their own', async () => {
    const { sim, logIn } = rutos();
    expect(await wire(await logIn('admin', 'wrong'))).toBe(
      '401 {"success":false,"errors":[{"code":121,"error":"Login failed"}]}',
    );
    expect(await wire(await sim.fetch(`${BASE}/modems/status`))).toBe(
      '401 {"success":false,"errors":[{"code":120,"error":"Unauthorized"}]}',
    );
  });

  test('a session ends after 300 seconds, although it is in use', async () => {
    const { clock, session } = rutos();
    const { send } = await session();
    await clock.advance('299s');
    expect(await wire(await send('/session/status'))).toBe(
      '200 {"success":true,"data":{"active":true}}',
    );
    await clock.advance('1s');
    expect(await wire(await send('/session/status'))).toBe(BAD_TOKEN);
  });

  test('a logout ends that session and no other', async () => {
    const { clock, sim, session } = rutos();
    const [leaving, staying] = [await session(), await session()];
    await clock.advance('1s');

    expect(await wire(await leaving.send('/logout', 'POST'))).toBe(
      '200 {"success":true,"data":{"response":"Logout successful"}}',
    );
    expect(await wire(await leaving.send('/session/status'))).toBe(BAD_TOKEN);
    expect(await staying.read('/session/status')).toEqual({ active: true });
    expect(sim.status().stats).toMatchObject({ logged_out: 1, open_sessions: 1 });
  });
});

describe('errors and limits', () => {
  test('an unknown path is not implemented', async () => {
    const { send } = await rutos().session();
    expect(await wire(await send('/gps/status'))).toBe(
      '404 {"success":false,"errors":[{"code":100,"error":"Not implemented"}]}',
    );
  });

  test('each user has two requests a second, of which the login is one', async () => {
    const { session } = rutos();
    const { send } = await session('monitor-1');
    expect((await send('/session/status')).status).toBe(200);

    const refusal = await send('/session/status');
    expect(await wire(refusal)).toBe(
      '429 {"success":false,"errors":[{"code":429,"error":"Too many requests"}]}',
    );
    expect([...refusal.headers.keys()]).toEqual([
      'content-length',
      'content-type',
      'date',
      'retry-after',
    ]);

    const other = await session('monitor-2');
    expect((await other.send('/session/status')).status).toBe(200);
  });
});

describe('data', () => {
  test('the router has a serial number and MAC addresses without colons', async () => {
    const { read } = await rutos().session();
    const { mnfinfo } = await read('/system/device/status');
    expect(mnfinfo.serial).toBe('1117003860');
    expect(mnfinfo.mac).toMatch(/^02[0-9A-F]{9}0$/);
    expect(mnfinfo.macEth).toBe(`${mnfinfo.mac.slice(0, -1)}1`);
  });

  test('uptime and local time follow the clock, and memory adds up', async () => {
    const { read } = await rutos().session();
    const usage = await read('/system/device/usage/status');
    expect(usage).toMatchObject({
      uptime: '29d 02h 38m 29s',
      uptime_seconds: 2515109,
      localtime: Date.parse('2026-01-01T00:00:01Z') / 1000,
    });
    const { memory } = usage;
    expect(memory.ram_used + memory.ram_free).toBeCloseTo(memory.ram_total);
    expect(memory.flash_used + memory.flash_free).toBeCloseTo(memory.flash_total);
    expect((await read('/system/device/usage/status')).uptime_seconds).toBe(2515110);
  });

  test('failover has a key for each interface but the LAN', async () => {
    const { read } = await rutos({ inventory: { modems: 2 } }).session();
    const ids = (await read('/interfaces/status')).map(({ id }) => id);
    expect(ids).toEqual(['lan', 'wan', 'mob1s1a1', 'mob2s1a1']);
    expect(Object.keys(await read('/failover/status'))).toEqual(ids.slice(1));
  });

  test('a router without a modem has only its wired interfaces', async () => {
    const { read } = await rutos({ inventory: { modems: 0 } }).session();
    expect(await read('/modems/status')).toEqual([]);
    expect(await read('/interfaces/status')).toMatchObject([{ id: 'lan' }, { id: 'wan' }]);
    expect(Object.keys(await read('/failover/status'))).toEqual(['wan']);
  });

  test('a modem, its interface and its failover entry agree, up or down', async () => {
    const scenario = { steps: [{ freezeData: true }] };
    const { read } = await rutos({ inventory: { modems: 60 }, scenario }).session();
    const modems = await read('/modems/status');
    const [, , ...interfaces] = await read('/interfaces/status');
    const failover = await read('/failover/status');

    expect(interfaces).toMatchObject(
      modems.map(({ rxbytes, txbytes }) => ({ rx_bytes: rxbytes, tx_bytes: txbytes })),
    );
    const states = modems.map(({ data_conn_state, rssi }, position) => {
      const { id, is_up } = interfaces[position];
      const reading = Number.isInteger(rssi) ? 'a number' : rssi;
      return [data_conn_state, reading, is_up, failover[id].status].join(', ');
    });
    expect(new Set(states)).toEqual(
      new Set(['Connected, a number, true, online', 'Disconnected, N/A, false, offline']),
    );
  });

  test('byte counters grow with time', async () => {
    const { read } = await rutos().session();
    const [before] = await read('/interfaces/status');
    const [after] = await read('/interfaces/status');
    expect(after.rx_bytes).toBeGreaterThan(before.rx_bytes);
    expect(after.tx_bytes).toBeGreaterThan(before.tx_bytes);
  });
});
