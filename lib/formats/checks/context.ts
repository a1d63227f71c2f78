import type { FixtureFiles } from '../fixture-files';
import type { JobTemplateDocument } from '../kinds/job';
import type { ProviderDocument } from '../kinds/provider';
import type { SimulationDocument } from '../kinds/simulation';

/** What references in a package may point to. */
export interface PackageContents {
  provider: ProviderDocument;
  simulation: SimulationDocument;
  templates: JobTemplateDocument[];
  files: FixtureFiles;
  /** Something else answers too, such as a `backend`, so a scenario may name routes that are not here. */
  hasOtherRoutes?: boolean;
}
