apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: A shared quota, slow answers, errors, an outage and revoked tokens.
spec:
  steps:
    - externalConsumption: { limit: daily, ratePerHour: 120 }
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { routes: ['/monitoring/**'], status: 503, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    - at: 8h
      tokenExpiry: true
    # The refresh that follows fails once. That leaves the refresh token unspent.
    - at: 8h
      errors: { authRequests: only, nth: 1, status: 500 }
    # Another client takes the whole second: a 429 without Retry-After.
    - at: 12h
      exhaust: { limit: per-second, routes: [/monitoring/v2/aps], nth: 1 }
