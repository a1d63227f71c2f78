import { dirname } from 'node:path';
import { kindOf } from '../../formats/documents';
import { type Problem, throwProblems } from '../../formats/problems';
import type { ProviderPackage } from '../../formats/provider-package';
import { packageFromShortForm } from '../../formats/short-form/expand';
import type { PackageContext } from '../../simulator/host';
import { isHarFile } from '../files/har-file';
import { isDirectory, isFile } from '../files/text-file';
import { readYamlFile } from '../files/yaml-file';
import { openPackage } from './catalog';
import { openHar } from './har-provider';
import { fixturesOf } from './package-folder';

/** Opens a built-in provider, a package folder, or a file that stands for a provider. */
export function openProvider(
  nameOrPath: string,
  { providerPath, hasOtherRoutes }: PackageContext,
): ProviderPackage {
  const looksLikeFile = /\.(ya?ml|json|har|zip|gz)$/i.test(nameOrPath) && !isDirectory(nameOrPath);
  if (looksLikeFile || (/[\\/]/.test(nameOrPath) && isFile(nameOrPath)))
    return openFile(nameOrPath, hasOtherRoutes);
  return openPackage(nameOrPath, providerPath, hasOtherRoutes);
}

function openFile(file: string, hasOtherRoutes: boolean): ProviderPackage {
  if (isHarFile(file)) return openHar(file, hasOtherRoutes);
  const problems: Problem[] = [];
  const [document, ...others] = readYamlFile(file, problems);
  if (!document && problems.length === 0)
    problems.push({ file, message: 'the file is empty; give it routes or resources' });
  for (const other of others) other.place.report('this file holds one document only');
  if (document && kindOf(document) !== undefined) {
    document.place
      .at('kind')
      .report('this document is part of a package; give the folder that holds provider.yaml');
  }
  throwProblems(problems);
  return packageFromShortForm(document!, fixturesOf(dirname(file)), hasOtherRoutes);
}
