apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 503s, an outage, long waits, short and empty pages, and cut bodies.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { status: 503, ratio: 0.3, body: { ok: false, error: service_unavailable } }
    - at: 6h
      for: 10m
      outage: true
    - at: 8h
      for: 30m
      errors: { status: 429, ratio: 0.2, headers: { Retry-After: '30' } }
    # A page may be short, or empty, before the end of its list.
    - at: 10h
      for: 1h
      oddPage: { kind: short, ratio: 0.5 }
    - at: 11h
      for: 1h
      oddPage: { kind: empty, ratio: 0.3, routes: [/conversations.list, /users.list] }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
