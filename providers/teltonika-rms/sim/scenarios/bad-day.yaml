apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Another tool on the quota, slow answers, server errors and an outage.
spec:
  steps:
    - externalConsumption: { limit: monthly, ratePerHour: 60 }
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { status: 503, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
