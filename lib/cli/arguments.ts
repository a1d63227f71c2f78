import { InvalidArgumentError, Option } from 'commander';

export interface ListenAddress {
  /** Empty for every interface. */
  host: string;
  port: number;
}

const HIGHEST_PORT = 65_535;

export function parseAddress(text: string): ListenAddress {
  const match = /^(?:(?:\[([\da-f:.]+)\]|([^:[\]/]*)):)?(\d+)$/i.exec(text);
  if (!match || Number(match[3]) > HIGHEST_PORT) {
    throw new InvalidArgumentError(
      'Write HOST:PORT, such as 127.0.0.1:8081, or :8081 for every interface.',
    );
  }
  return { host: match[1] ?? match[2] ?? '127.0.0.1', port: Number(match[3]) };
}

export function parseInteger(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Write a whole number.');
  return Number(text);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Write a whole number from 1.');
  return Number(text);
}

export function parsePositive(text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value)))
    throw new InvalidArgumentError('Write a number above 0, such as 60 or 0.5.');
  return value;
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function providerPathOption(): Option {
  return new Option(
    '--provider-path <dir>',
    'a package, or a folder of packages (repeatable)',
  ).argParser(collect);
}

export function authPluginOption(): Option {
  return new Option(
    '--auth-plugin <file>',
    'a module that exports auth plugins (repeatable)',
  ).argParser(collect);
}
