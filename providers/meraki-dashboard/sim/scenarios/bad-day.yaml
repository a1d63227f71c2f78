apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, server errors, a crowded rate limit and an outage.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { routes: ['/organizations/**'], status: 503, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    # Another application takes most of each organization's rate.
    - at: 9h
      for: 1h
      limits:
        organization: { rate: 1/s, burst: 1 }
