apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: A shared token, slow answers, 502s, an outage, a secondary limit and cut bodies.
spec:
  steps:
    - externalConsumption: { limit: core, ratePerHour: 3000 }
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { status: 502, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    - at: 8h
      exhaust: { limit: secondary-points, nth: 2 }
    # The other user of the token speeds up, and core runs out before its hour does.
    - at: 10h
      for: 2h
      externalConsumption: { limit: core, ratePerHour: 6000 }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
