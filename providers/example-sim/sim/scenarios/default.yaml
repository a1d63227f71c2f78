# No steps: the API behaves, and only the provider's limits refuse a request.
apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: An ordinary day.
spec:
  steps: []
