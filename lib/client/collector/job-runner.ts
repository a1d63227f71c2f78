import { formatCount } from '../../base/bounds';
import { messageOf, TapyrSimError } from '../../base/errors';
import { mapValues } from '../../base/json/json';
import { mapConcurrently } from '../pool';
import { bindingsOf, type Instance } from './bindings';
import type { Target } from './config/accounts';
import type { Job } from './config/jobs';
import { scalarText } from './requests';
import { type Harvest, type InstanceServices, runInstance } from './run-instance';
import { isTrue, type Sample } from './samples';

/** Instances of one job in progress at once. The budget may allow fewer. */
const CONCURRENCY = 8;

export interface RunnerServices extends Omit<InstanceServices, 'endpoint'> {
  /** Told of each instance's run, with the reason if it failed. */
  report(instance: Pick<Instance, 'job' | 'target' | 'vars'>, failure: string | undefined): void;
}

interface Kept extends Harvest {
  instance: Instance;
  at: number;
}

/** Runs the instances of one job, and keeps the latest harvest of each. */
export class JobRunner {
  private readonly services: RunnerServices & InstanceServices;
  private kept = new Map<string, Kept>();

  constructor(
    readonly job: Job,
    private readonly parent: JobRunner | undefined,
    services: RunnerServices,
  ) {
    const { method = 'GET', path } = job.definition.declared.request;
    this.services = { ...services, endpoint: { method, path, isAuth: false } };
  }

  get samples(): Sample[] {
    return [...this.kept.values()].flatMap(({ samples }) => samples);
  }

  /** A failed instance is reported and keeps its last harvest. Only `stop` makes this throw. */
  async run(stop: AbortSignal): Promise<void> {
    const instances = new Map(
      this.job.account.targets.flatMap((target) => this.instancesOf(target)),
    );
    await mapConcurrently([...instances], CONCURRENCY, ([key, instance]) =>
      this.runOne(key, instance, stop),
    );
    // In the instances' order, and not that of their answers; and without those that are gone.
    const current = [...instances.keys()].filter((key) => this.kept.has(key));
    this.kept = new Map(current.map((key) => [key, this.kept.get(key)!]));
  }

  private async runOne(key: string, instance: Instance, stop: AbortSignal): Promise<void> {
    const harvest: Harvest = { samples: [], inventory: new Map() };
    let failure: string | undefined;
    try {
      await runInstance(instance, this.services, harvest);
      this.kept.set(key, { ...harvest, instance, at: this.services.now() });
    } catch (error) {
      stop.throwIfAborted();
      // Half an inventory would look like deleted objects, so only the samples may be partial.
      if (this.job.definition.declared.extract.partial && harvest.samples.length > 0) {
        const earlier = this.kept.get(key) ?? { instance, at: 0, inventory: new Map() };
        this.kept.set(key, { ...earlier, samples: harvest.samples });
      }
      failure = messageOf(error);
    }
    this.services.report(instance, failure);
  }

  private instancesOf(target: Target): [key: string, instance: Instance][] {
    const { job } = this;
    try {
      const instances = this.parent
        ? this.fanOut(target)
        : [{ job, target, vars: {}, parent: undefined }];
      return instances.map((instance) => [JSON.stringify([target.name, instance.vars]), instance]);
    } catch (error) {
      this.services.report({ job, target, vars: {} }, messageOf(error));
      return [];
    }
  }

  private fanOut(target: Target): Instance[] {
    const { vars, filter, maxInstances } = this.job.definition.forEach!;
    const now = this.services.now();
    const instances = this.parent!.inventoryOf(target, now).flatMap((inherited) => {
      const instance = { ...inherited, job: this.job };
      const bindings = bindingsOf(instance, now);
      if (filter && !isTrue(filter(bindings), 'forEach.filter')) return [];
      const own = mapValues(vars, (variable, name) =>
        scalarText(variable(bindings), `forEach.vars.${name}`),
      );
      return [{ ...instance, vars: { ...instance.vars, ...own } }];
    });
    if (instances.length <= maxInstances) return instances;
    throw new TapyrSimError(
      `it would run ${formatCount(instances.length)} times, past forEach.maxInstances of ${formatCount(maxInstances)}`,
    );
  }

  private inventoryOf(target: Target, now: number): Instance[] {
    const { ttlMs } = this.job.definition.inventory!;
    return [...this.kept.values()]
      .filter(({ instance, at }) => instance.target === target && now - at <= ttlMs)
      .flatMap(({ instance, inventory }) =>
        Array.from(inventory.values(), (parent) => ({ ...instance, parent })),
      );
  }
}
