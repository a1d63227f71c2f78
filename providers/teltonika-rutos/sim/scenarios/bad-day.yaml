apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, server errors, an outage and lost sessions.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { status: 503, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    - at: 8h
      tokenExpiry: true
    # A slow poller logs in anew for each round, so this loses its session in the middle of one.
    - at: 9h
      tokenExpiry: { routes: [/modems/status], nth: 1 }
