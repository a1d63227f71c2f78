apiVersion: tapyr/v1alpha1
kind: Scenario
metadata: { name: refused-once }
spec:
  steps:
    - errors: { nth: 1, status: 429, headers: { Retry-After: '30' } }
