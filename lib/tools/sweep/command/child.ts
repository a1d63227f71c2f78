import { spawn } from 'node:child_process';
import { codeOf, messageOf, TapyrSimError } from '../../../base/errors';
import { withinRealTime } from '../../../base/time/real-time';
import { type Mask, readOutput } from './output';

const KEPT_STDERR_CHARS = 2000;
/** How long the pipes of a command that has ended may stay open, held by something that left its group. */
const PIPE_GRACE_MS = 2000;

export interface Finished {
  /** Null for a command that a signal ended. */
  exitCode: number | null;
  signal: string | null;
  stdout: string;
  /** Its last lines. */
  stderr: string;
}

/** Runs a command with no shell between. However it ends, all that it started ends with it. */
export async function runChild(
  [program = '', ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  mask: Mask,
  stop: AbortSignal,
): Promise<Finished> {
  const hasGroups = process.platform !== 'win32';
  const child = spawn(program, args, {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: hasGroups,
  });
  function killAll(): void {
    try {
      if (hasGroups) process.kill(-child.pid!, 'SIGKILL');
      else child.kill('SIGKILL');
    } catch {
      // The whole group has ended already.
    }
  }
  stop.addEventListener('abort', killAll);
  if (stop.aborted) killAll();

  let stderr = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (stderr = (stderr + text).slice(-2 * KEPT_STDERR_CHARS)));
  const stdout = readOutput(child.stdout, mask);
  const closed = new Promise((resolve) => child.once('close', resolve));
  try {
    const [exitCode, signal] = await new Promise<[number | null, string | null]>(
      (resolve, reject) => {
        child.once('exit', (...ending) => resolve(ending)).once('error', reject);
      },
    );
    killAll();
    await withinRealTime(closed, PIPE_GRACE_MS);
    if (!child.stdout.readableEnded) child.stdout.push(null);
    return { exitCode, signal, stdout: await stdout, stderr: lastLines(stderr) };
  } catch (cause) {
    stdout.catch(() => undefined);
    const reason =
      { ENOENT: 'there is no such program', EACCES: 'it is not executable' }[codeOf(cause) ?? ''] ??
      messageOf(cause);
    const hint = /\s/.test(program)
      ? '; there is no shell between, so leave the quotes off, or use sh -c'
      : '';
    throw new TapyrSimError(`cannot run "${program}": ${reason}${hint}`, { cause });
  } finally {
    stop.removeEventListener('abort', killAll);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

/** From a whole word on, so that no secret is cut in two before it is redacted. */
function lastLines(text: string): string {
  const tail =
    text.length > KEPT_STDERR_CHARS ? text.slice(-KEPT_STDERR_CHARS).replace(/^\S*/, '…') : text;
  return tail.trimEnd().split(/\r?\n/).slice(-10).join('\n');
}
