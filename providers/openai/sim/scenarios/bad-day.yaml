apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 503s, an outage, streams that fail, few tokens, and streams that end early.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 2s, p99: 30s }
    - at: 3h
      for: 20m
      errors: { status: 503, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    - at: 8h
      for: 30m
      breakStream: { kind: errorEvent, afterEvents: 8, ratio: 0.3 }
    - at: 10h
      for: 1h
      limits: { tokens: { rate: 3000/m, burst: 3000 } }
    - at: 14h
      for: 30m
      breakStream: { kind: earlyEnd, afterEvents: 8, ratio: 0.3 }
