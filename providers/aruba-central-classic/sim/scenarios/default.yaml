apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: An ordinary day.
spec:
  steps: []
