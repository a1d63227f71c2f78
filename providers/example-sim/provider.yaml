# Start here. The Provider describes the API as a client sees it: where it is, how to sign in, and
# which limits apply. The simulator enforces these limits and the collector stays inside them.
apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: example-sim
  version: 1.0.0
  displayName: Example greenhouse API
  description: An invented API for greenhouse sensors, written to be read as a tutorial.
  categories: [example]
  validation:
    status: simulator
    notes: The API is invented, so there is no live service to check against.
spec:
  # A Go template over the account's params. The default is where the simulator answers in process.
  baseURL: '{{ .params.baseURL | default "https://example-sim.test/v1" | trimSuffix "/" }}'
  params:
    - name: baseURL
      description: The API's address, including /v1.

  # Only the names. An Account says where each value is read from.
  secrets:
    - { name: clientId, required: true, description: The OAuth2 client's id. }
    - { name: clientSecret, required: true, description: The OAuth2 client's secret. }

  # The simulator serves the token endpoint by itself, at the path of this URL.
  auth:
    type: oauth2_client_credentials
    oauth2ClientCredentials:
      tokenURL: '{{ .params.baseURL | default "https://example-sim.test/v1" | trimSuffix "/" }}/oauth/token'
      clientId: { secret: clientId }
      clientSecret: { secret: clientSecret }

  errors:
    # After a 429, the collector holds back every limit that the request falls under.
    rateLimited: { statuses: [429], penalize: all }

  # One limit of each kind. A request passes them all, or is refused and spends nothing.
  limits:
    # A token bucket: 20 requests at once, then 10 a second.
    - name: per-second
      kind: rate
      rate: 10/s
      burst: 20
      # Each account has its own counter. Without a scope, all callers share one.
      scope: { by: [account] }
      # For a real API this is vendor-docs or measured, with a url and a date.
      source: { kind: assumed }

    # Requests in flight. It is felt only when answers take time, as in bad-day.
    - name: in-flight
      kind: concurrency
      max: 4
      scope: { by: [account] }
      # A limit covers every request, those for tokens too, unless `appliesTo` narrows it.
      appliesTo: { authRequests: exclude }
      source: { kind: assumed }

    # A count that starts again at midnight UTC.
    - name: daily
      kind: quota
      max: 5000
      window: { period: day }
      scope: { by: [account] }
      # Other tools may spend the same quota, so the collector corrects its count from these
      # headers. sim/sim.yaml makes the simulator send them.
      sync:
        limitHeader: X-RateLimit-Limit
        remainingHeader: X-RateLimit-Remaining
        resetHeader: X-RateLimit-Reset
      source: { kind: assumed }
