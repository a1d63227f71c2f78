apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: The published quotas, and no faults.
spec:
  steps: []
