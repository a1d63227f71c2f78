import type { Command } from 'commander';
import { formatTable } from '../core/table';
import { listProviders, openProvider } from '../documents/catalog';
import { scenarioNames } from '../scenario/select-scenario';
import { authPluginOption, providerPathOption } from './arguments';
import { importAuthPlugins } from './auth-plugins';
import { shellWord } from './curl-line';

export function addProviderCommand(program: Command): void {
  const provider = program
    .command('provider')
    .description('list, create and check provider packages');

  provider
    .command('list')
    .description('list the providers that can be served')
    .addOption(providerPathOption())
    .action(({ providerPath }: { providerPath?: string[] }) => {
      const rows = Array.from(listProviders(providerPath).keys(), (name) => {
        const contents = openProvider(name, providerPath);
        const { metadata, spec } = contents.provider;
        return [
          name,
          metadata.version,
          spec.auth?.type ?? 'none',
          scenarioNames(contents).join(', '),
        ];
      });
      console.log(formatTable([['provider', 'version', 'auth', 'scenarios'], ...rows]));
    });

  provider
    .command('init')
    .description('write a small package that runs at once, or one that serves a recording')
    .argument('<dir>', 'a new or empty folder, which also names the provider')
    .option('--from-recording <dir>', 'a folder that `record` wrote')
    .action(async (directory: string, { fromRecording }: { fromRecording?: string }) => {
      const { initProvider } = await import('../scaffold/init');
      const warn = (message: string): void => console.error(`warning: ${message}`);
      const name = await initProvider(directory, { fromRecording, warn });
      const path = /^\.|[\\/]/.test(directory) ? directory : `./${directory}`;
      const word = /^[\w./-]+$/.test(path) ? path : shellWord(path);
      console.log(`Wrote the provider ${name}. Serve it with: npx tapyr-sim --provider ${word}`);
    });

  provider
    .command('lint')
    .description("check a package's documents, templates and dashboards, and run its contract test")
    .argument('<dir>', 'the package folder')
    .option('--update', 'write tests/expected.prom, in place of comparing with it')
    .addOption(authPluginOption())
    .action(
      async (
        directory: string,
        { update, authPlugin }: { update?: boolean; authPlugin?: string[] },
      ) => {
        const { lintProvider } = await import('../contract/lint');
        const summary = await lintProvider(directory, {
          update,
          authPlugins: await importAuthPlugins(authPlugin),
        });
        const { templates, dashboards, series } = summary;
        const verb = update ? 'written to' : 'as in';
        console.log(
          `${summary.provider}: ok. Job templates: ${templates}. Dashboards: ${dashboards}. Series ${verb} tests/expected.prom: ${series}.`,
        );
      },
    );
}
