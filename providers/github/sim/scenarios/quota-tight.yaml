apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Only 60 requests an hour, as many as GitHub gives a client without a token.
spec:
  steps:
    - limits: { core: { max: 60 } }
