apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 503s, an outage, a throttled mailbox, 504s and cut bodies.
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
    # The wait is longer than the 3 minutes at which the SDK caps Retry-After.
    - at: 8h
      exhaust: { limit: mailbox, nth: 2, resetIn: 5m }
    - at: 10h
      for: 30m
      errors: { status: 504, ratio: 0.2 }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
