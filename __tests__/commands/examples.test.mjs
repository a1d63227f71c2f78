import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inProject, sweepShop } from './sweep.mjs';

const python = (name) => ['python3', inProject(`examples/python/${name}.py`)];
const shell = (name) => ['sh', inProject(`examples/shell/${name}.sh`), '{url}', '{out}'];

for (const [language, commandOf, expected] of [
  ['Python', python, ['429-seconds same early-retry', 'empty-page different', 'drop threw']],
  ['shell', shell, ['429-seconds different', 'cut-body different']],
]) {
  test(`the careful ${language} example passes every run`, () => {
    const { status, failed, results } = sweepShop([], commandOf('careful'));

    assert.deepEqual([status, failed], [0, []]);
    assert.ok(results.length > 50);
  });

  test(`the careless ${language} example fails`, () => {
    const { status, failed } = sweepShop(['--level', 'quick'], commandOf('careless'));

    assert.equal(status, 1);
    for (const failure of expected) assert.ok(failed.includes(failure), failed.join('\n'));
  });
}
