# Steps overlap freely. `at` counts simulated time from the simulator's start.
apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: bad-day
  description: A shared quota, slow answers, errors, an outage and revoked tokens.
spec:
  steps:
    # Another tool spends the same quota all day. A client sees that only in the headers.
    - externalConsumption: { limit: daily, ratePerHour: 100 }

    # Half of the answers take longer than 800 ms, and one in a hundred longer than 5 s.
    - at: 2h
      for: 2h
      latency: { p50: 800ms, p99: 5s }

    # Three in ten requests to these routes fail. The seed decides which.
    - at: 3h
      for: 20m
      errors: { routes: ['/sites/**', '/devices/**'], status: 503, ratio: 0.3 }

    # Connections are dropped without an answer.
    - at: 6h
      for: 10m
      outage: true

    # Every token stops working before its time, so the next request gets a 401.
    - at: 8h20m
      tokenExpiry: true

    # A fault can also strike by count: the second request for alerts from 10:00 meets a proxy.
    - at: 10h
      errors:
        routes: [/alerts]
        nth: 2
        status: 502
        contentType: text/html
        body: <h1>502 Bad Gateway</h1>
