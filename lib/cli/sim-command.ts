import { accessSync, constants, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { TapyrSimError } from '../base/errors';
import { suggest } from '../base/text/suggest';
import { type Clock, scaleClock, systemClock } from '../base/time/clock';
import { createFakeClock } from '../node/clock/node-clock';
import { Core } from '../engine/core';
import type { JournalEntry } from '../engine/verdict/exchange';
import { formatEntry, formatFindings } from '../engine/verdict/finding';
import { isDirectory } from '../node/files/text-file';
import { listProviders } from '../node/packages/catalog';
import { listen, type SimulatorServer } from '../node/server/server';
import { resolveSetup } from '../simulator/setup';
import {
  authPluginOption,
  type ListenAddress,
  parseAddress,
  parseCount,
  parseInteger,
  parsePositive,
  providerPathOption,
} from './arguments';
import { importAuthPlugins } from './auth-plugins';
import { curlLines } from './curl-line';
import { warnOfIdleLimits } from './idle-limits';
import { assignPortOffsets } from './port-offsets';

interface SimFlags {
  provider?: string;
  providerPath?: string[];
  authPlugin?: string[];
  scenario?: string;
  seed?: number;
  listen?: ListenAddress;
  all?: boolean;
  listenBase?: ListenAddress;
  timeScale?: number;
  clock?: 'real' | 'manual';
  maxRequests?: number;
  report?: string;
  quiet?: boolean;
}

const DEFAULT_ADDRESS: ListenAddress = { host: '127.0.0.1', port: 8081 };

export function addSimCommand(program: Command): void {
  program
    .command('sim', { isDefault: true })
    .description('serve a simulated API over HTTP (the default command)')
    .option('--provider <name>', "a provider's name, or a package folder")
    .addOption(providerPathOption())
    .option('--scenario <name>', "a scenario's name, or its YAML file")
    .option('--seed <n>', 'the seed for data and faults', parseInteger)
    .option(
      '--listen <addr>',
      'HOST:PORT; port 0 picks a free one (default: 127.0.0.1:8081)',
      parseAddress,
    )
    .addOption(
      new Option('--all', 'serve every provider, each on its own port').conflicts([
        'provider',
        'listen',
        'report',
      ]),
    )
    .option('--listen-base <addr>', 'with --all, the address for portOffset 0', parseAddress)
    .option('--time-scale <n>', 'run the clock this many times faster', parsePositive)
    .addOption(
      new Option('--clock <mode>', 'manual: time moves only by POST /_sim/clock').choices([
        'real',
        'manual',
      ]),
    )
    .option('--max-requests <n>', 'stop answering a runaway client', parseCount)
    .option('--report <file>', 'write an HTML report on exit')
    .addOption(authPluginOption())
    .option('--quiet', 'log no line per request')
    .allowExcessArguments()
    .action(async (flags: SimFlags, { args: [stray] }: Command) => {
      const commands = program.commands.map((command) => command.name());
      if (stray !== undefined) {
        throw new TapyrSimError(
          `there is no command "${stray}" ${suggest(stray, commands)}; a provider goes after --provider`,
        );
      }
      await serve(flags);
    });
}

async function serve(flags: SimFlags): Promise<void> {
  checkFlags(flags);
  const cores = await createCores(flags);
  for (const { world } of cores) warnOfIdleLimits(world);
  const addresses = addressesOf(cores, flags);
  const stopped = new Promise((resolve) =>
    process.once('SIGINT', resolve).once('SIGTERM', resolve),
  );

  const servers: SimulatorServer[] = [];
  try {
    for (const [index, core] of cores.entries()) {
      servers.push(
        await listen(core, { ...addresses[index], manualClock: flags.clock === 'manual' }),
      );
    }
    console.log(cores.map((core, index) => bannerOf(core, servers[index]!)).join('\n'));
    await stopped;
  } finally {
    await Promise.all(servers.map((server) => server.close()));
  }

  for (const core of cores) {
    const { provider, requests } = core.status();
    console.log(`${provider}: ${requests} requests. ${formatFindings(core.findings())}`);
  }
  if (flags.report !== undefined) {
    writeFileSync(flags.report, cores[0]!.report());
    console.log(`Wrote ${flags.report}`);
  }
}

function checkFlags({
  provider,
  all,
  providerPath,
  listenBase,
  clock,
  timeScale,
  report,
}: SimFlags): void {
  if (provider === undefined && !all) {
    const names = [...listProviders(providerPath).keys()].join(', ');
    throw new TapyrSimError(`name a provider with --provider (${names}), or use --all; see --help`);
  }
  if (listenBase && !all)
    throw new TapyrSimError('--listen-base goes with --all; for one provider use --listen');
  if (clock === 'manual' && timeScale)
    throw new TapyrSimError('a manual clock has no --time-scale; drop one of the two');
  if (report === undefined) return;

  // Found out now, and not after the run that the report is for.
  try {
    if (isDirectory(report) || !isDirectory(dirname(report)))
      throw new Error('not a file in a folder');
    accessSync(dirname(report), constants.W_OK);
  } catch (cause) {
    throw new TapyrSimError(
      `--report: cannot write ${report}; name a file in a folder that exists and is writable`,
      { cause },
    );
  }
}

async function createCores(flags: SimFlags): Promise<Core[]> {
  const { providerPath, scenario, seed, maxRequests } = flags;
  const authPlugins = await importAuthPlugins(flags.authPlugin);
  const providers = flags.all ? [...listProviders(providerPath).keys()] : [flags.provider!];
  return providers.map((provider) => {
    const prefix = flags.all ? `${provider} ` : '';
    const log = (entry: JournalEntry): void =>
      console.log(prefix + formatEntry(entry) + (entry.cause ? `: ${entry.cause}` : ''));
    const onRequest = flags.quiet ? undefined : log;
    return new Core(
      resolveSetup({
        provider,
        providerPath,
        scenario,
        seed,
        maxRequests,
        authPlugins,
        onRequest,
        clock: clockOf(flags),
      }),
    );
  });
}

function clockOf({ clock, timeScale }: SimFlags): Clock {
  if (clock === 'manual') return createFakeClock();
  return timeScale === undefined ? systemClock : scaleClock(systemClock, timeScale);
}

function addressesOf(cores: Core[], flags: SimFlags): ListenAddress[] {
  if (!flags.all) return [flags.listen ?? DEFAULT_ADDRESS];
  const { host, port } = flags.listenBase ?? DEFAULT_ADDRESS;
  const packages = cores.map(({ setup: { contents } }) => ({
    name: contents.provider.metadata.name,
    portOffset: contents.simulation.spec.portOffset,
  }));
  return assignPortOffsets(packages).map((offset) => ({
    host,
    port: port === 0 ? 0 : port + offset,
  }));
}

function bannerOf(core: Core, server: SimulatorServer): string {
  const { contents, scenario, seed } = core.setup;
  const heading = `${contents.provider.metadata.name} (scenario ${scenario.name}, seed ${seed}) at ${server.baseUrl}`;
  return [heading, ...curlLines(core.world, server.url).map((line) => `  ${line}`)].join('\n');
}
