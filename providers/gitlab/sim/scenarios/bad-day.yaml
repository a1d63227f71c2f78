apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 502s, an outage, a spent minute and cut bodies.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 1h
      errors: { status: 502, ratio: 0.3 }
    - at: 6h
      for: 20m
      outage: true
    - at: 8h
      exhaust: { limit: authenticated-api, nth: 2 }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
