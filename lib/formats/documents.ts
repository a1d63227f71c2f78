import { isRecord } from '../base/json/json';
import { suggest } from '../base/text/suggest';
import type { AccountDocument, JobDocument, JobTemplateDocument } from './kinds/job';
import type { ProviderDocument } from './kinds/provider';
import type { ScenarioDocument } from './kinds/scenario';
import type { SimulationDocument } from './kinds/simulation';
import { loadValidators } from './parsers';
import type { Located } from './place';
import { validate } from './schema-problems';

export const API_VERSION = 'tapyr/v1alpha1';

export interface DocumentsByKind {
  Provider: ProviderDocument;
  Simulation: SimulationDocument;
  Scenario: ScenarioDocument;
  JobTemplate: JobTemplateDocument;
  Job: JobDocument;
  Account: AccountDocument;
}

export type Kind = keyof DocumentsByKind;

const HOME_OF: Record<Kind, string> = {
  Provider: "a provider package's provider.yaml",
  Simulation: "a provider package's sim/sim.yaml",
  Scenario: "a provider package's sim/scenarios/ folder",
  JobTemplate: "a provider package's templates/ folder",
  Job: 'your config folder',
  Account: 'your config folder',
};

const KINDS = Object.keys(HOME_OF) as Kind[];

/** Reports and leaves out every document that is not of one of the kinds. */
export function keepKinds(
  documents: Located<unknown>[],
  kinds: readonly Kind[],
): Located<unknown>[] {
  return documents.filter((document) => {
    const kind = kindOf(document);
    if (kinds.includes(kind as Kind)) return true;

    const { place } = document;
    if (kind === undefined) {
      place.report(
        `a document is a map with apiVersion, kind (${kinds.join(' or ')}), metadata and spec`,
      );
    } else if (KINDS.includes(kind as Kind)) {
      place.at('kind').report(`${kind} documents belong in ${HOME_OF[kind as Kind]}, not here`);
    } else {
      place.at('kind').report(`unknown kind "${kind}" ${suggest(kind, kinds)}`);
    }
    return false;
  });
}

export function kindOf({ value }: Located<unknown>): string | undefined {
  return isRecord(value) && typeof value.kind === 'string' ? value.kind : undefined;
}

/** Validates the documents of one kind. A document without its envelope is reported and left out. */
export function validateKind<K extends Kind>(
  documents: Located<unknown>[],
  kind: K,
): Located<DocumentsByKind[K]>[] {
  return documents
    .filter((document) => kindOf(document) === kind)
    .map((document) => validate<DocumentsByKind[K]>(loadValidators()[kind], document))
    .filter(({ value }) => isRecord(value.spec) && isRecord(value.metadata));
}
