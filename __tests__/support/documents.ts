export const apiVersion = 'tapyr/v1alpha1';

/** A provider package as objects, from the two specs. */
export function documents(provider, simulation, fixtures = {}) {
  return {
    provider: {
      apiVersion,
      kind: 'Provider',
      metadata: { name: 'shop', version: '1.0.0' },
      spec: provider,
    },
    simulation: { apiVersion, kind: 'Simulation', metadata: { name: 'shop' }, spec: simulation },
    fixtures,
  };
}
