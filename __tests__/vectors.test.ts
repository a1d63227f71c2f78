import { createFakeClock, createSimulator } from 'tapyr-sim';
import { calendarWindow } from '../lib/engine/budget/calendar';
import { documents } from './support/documents';
import templates from './vectors/go-templates.json';
import windows from './vectors/quota-windows.json';

describe('Go text/template', () => {
  function render(template) {
    const sets = [
      { name: 'sites', count: 2 },
      { name: 'devices', parent: 'sites', count: 3 },
    ];
    const routes = [{ path: '/{org}/{id}', response: { template: 'case.tmpl' } }];
    const provider = documents({}, { inventory: { sets }, routes }, { 'case.tmpl': template });
    const sim = createSimulator({ provider, clock: createFakeClock() });
    return sim.fetch(`${sim.baseUrl}/acme/42?q=a+b&n=3`);
  }

  it.each(templates.filter((one) => !one.error))('$name', async ({ template, expect: value }) => {
    expect(await (await render(template)).json()).toEqual(value);
  });

  it.each(templates.filter((one) => one.error))('$name', async ({ template }) => {
    const response = await render(template);
    const { cause, file, line } = await response.json();
    expect([response.status, file, line]).toEqual([500, 'case.tmpl', 1]);
    // The template itself must fail, and not only the JSON that it would have made.
    expect(cause).not.toContain('is not JSON');
  });
});

describe('calendar windows', () => {
  it.each(windows)('$name', async ({ window, now, start, end }) => {
    const limits = [{ name: 'quota', kind: 'quota', max: 1, window }];
    const provider = documents({ limits }, { routes: [] });
    const sim = createSimulator({ provider, clock: createFakeClock({ start: now }) });

    expect(Date.parse(sim.status().quotas[0].reset_at)).toBe(Date.parse(end));
    expect(calendarWindow(window, Date.parse(now)).start).toBe(Date.parse(start));
  });
});
