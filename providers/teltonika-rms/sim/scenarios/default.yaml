apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: No faults.
spec:
  steps: []
