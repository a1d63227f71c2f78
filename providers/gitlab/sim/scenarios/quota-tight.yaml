apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The user may make 3 requests a minute, and another client spends the rest of the first minute.
spec:
  steps:
    - limits: { authenticated-api: { max: 3 } }
    - exhaust: { limit: authenticated-api, nth: 2 }
