apiVersion: tapyr/v1alpha1
kind: Provider
metadata: { name: bench, version: 1.0.0 }
spec:
  auth:
    type: bearer
    bearer: { token: { secret: apiKey } }
  pagination:
    type: link_header
    linkHeader: { pageSizeParam: size, pageSize: 10 }
  # High enough never to refuse. Every request is counted by all three.
  limits:
    - { name: pace, kind: rate, rate: 1000000/s, scope: { by: ['var:site'] } }
    - { name: slots, kind: concurrency, max: 1000 }
    - name: daily
      kind: quota
      max: 1000000000
      window: { period: day }
      scope: { by: [credential] }
