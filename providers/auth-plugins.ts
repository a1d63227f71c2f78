import type { AuthPlugin } from '../lib/engine/auth/scheme';
import { arubaCentralClassic } from './aruba-central-classic/auth-plugin';

/** The caller's plugins, then those that the built-in packages need. The first of a name wins. */
export function withBuiltInPlugins(plugins: readonly AuthPlugin[] = []): AuthPlugin[] {
  return [...plugins, arubaCentralClassic];
}
