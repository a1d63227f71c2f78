import type { SweepResult } from './judge';

/** Keeps one line of a terminal up to date. Anywhere else it prints nothing. */
export function showProgress(
  total: number,
  terminal = process.stderr,
): { add(result: SweepResult): void; end(): void } {
  let done = 0;
  let failed = 0;
  const show = (text: string): void => {
    if (terminal.isTTY && total > 0)
      terminal.write(`\r\x1b[K${text.slice(0, (terminal.columns || 80) - 1)}`);
  };
  show(`Sweeping: 0 of ${total} runs`);
  return {
    add({ ok, name }) {
      if (!ok) failed++;
      show(`Sweeping: ${++done} of ${total} runs, ${failed} not ok (${name})`);
    },
    end: () => show(''),
  };
}
