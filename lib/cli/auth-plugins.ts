import { messageOf, TapyrSimError } from '../base/errors';
import { isRecord } from '../base/json/json';
import type { AuthPlugin } from '../engine/auth/scheme';

function isPlugin(value: unknown): value is AuthPlugin {
  return isRecord(value) && typeof value.name === 'string' && typeof value.simulate === 'function';
}

/** Every plugin that the modules export: by default, by name, or in an array. */
export async function importAuthPlugins(files: readonly string[] = []): Promise<AuthPlugin[]> {
  return (await Promise.all(files.map(importOne))).flat();
}

async function importOne(file: string): Promise<AuthPlugin[]> {
  let exports: Record<string, unknown>;
  try {
    const { importFile } = await import('./import-file');
    exports = await importFile(file);
  } catch (cause) {
    throw new TapyrSimError(`${file}: the auth plugin did not load: ${messageOf(cause)}`, {
      cause,
    });
  }
  const plugins = Object.values(exports).flat().filter(isPlugin);
  if (plugins.length > 0) return plugins;
  throw new TapyrSimError(
    `${file} exports no auth plugin; export an object with a name and a simulate function`,
  );
}
