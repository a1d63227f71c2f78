apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: The declared limits, and no faults.
spec:
  steps: []
