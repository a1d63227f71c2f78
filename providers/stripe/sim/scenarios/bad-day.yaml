apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: Slow answers, 500s, an outage, lock timeouts, a low rate and cut bodies.
spec:
  steps:
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }
    - at: 3h
      for: 20m
      errors: { status: 500, ratio: 0.3 }
    - at: 6h
      for: 10m
      outage: true
    # Not a rate limit, and the one 429 that stripe-node retries.
    - at: 8h
      for: 30m
      errors:
        status: 429
        ratio: 0.2
        headers: { Stripe-Should-Retry: 'true' }
        body:
          error:
            type: invalid_request_error
            code: lock_timeout
            message: Another request holds the lock on this object.
    - at: 10h
      for: 1h
      limits: { global-rate: { rate: 2/s, burst: 2 } }
    - at: 14h
      for: 30m
      cutBody: { ratio: 0.2 }
