import { rendering } from '../support/render';

const render = (action) => rendering('tmpl', `"{{ ${action} }}"`).get('/r/x');

test.each([
  ['0x1p-2', '0.25'],
  ['-0X1.8P+1', '-3'],
  ['0x.8p0', '0.5'],
  ['0x_1_0p1', '32'],
  ['0x1p-1074', '5e-324'],
  ['printf `%T` 0x1p2', 'float64'],
  ['.now.Sub (ago `90m`)', '1h30m0s'],
  ['(ago `61.5s`).Sub .now', '-1m1.5s'],
  ['.now.Sub (ago `250ms`)', '250ms'],
  ['.now.Sub .now', '0s'],
  ['(.now.Sub (ago `90m`)).Hours', '1.5'],
  ['printf `%.0f` (.now.Sub (ago `2m`)).Seconds', '120'],
  ['(.now.Sub (ago `2s`)).Milliseconds', '2000'],
  ['json (.now.Sub (ago `2s`))', '2000000000'],
  ['div (.now.Sub (ago `8760h`)) 1000000000', '31536000'],
  ['gt (.now.Sub (ago `1s`)) 999999999', 'true'],
  ['(.now.Add (.now.Sub (ago `1h`))).Hour', '1'],
])('{{ %s }} prints %s', async (action, text) => {
  expect(await (await render(action)).json()).toBe(text);
});

test.each([
  ['0x1.8', 'bad number syntax'],
  ['0x1p', 'bad number syntax'],
  ['0x1p1024', 'bad number syntax'],
  ['.now.Sub 5', 'expected time'],
  ['(.now.Sub .now).Year', 'cannot read field Year'],
])('{{ %s }} is refused', async (action, reason) => {
  expect(await (await render(action)).text()).toContain(reason);
});
