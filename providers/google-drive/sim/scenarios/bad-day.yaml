apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 500s, an outage, the backend's 429s, a spent project quota and cut bodies.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 1h
      errors: { status: 500, ratio: 0.3 }
    - at: 6h
      for: 20m
      outage: true
    - at: 8h
      for: 30m
      errors: { status: 429, ratio: 0.2 }
    - at: 10h
      exhaust: { limit: project, nth: 2 }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
