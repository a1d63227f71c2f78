apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 503s, an outage, overload, a spent workspace budget and cut bodies.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 1h
      errors: { status: 503, ratio: 0.3 }
    - at: 6h
      for: 20m
      outage: true
    - at: 8h
      for: 30m
      errors: { status: 529, ratio: 0.2 }
    # The wait is longer than the 60 s at which the SDK caps Retry-After.
    - at: 10h
      exhaust: { limit: workspace, nth: 2, resetIn: 4m }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
