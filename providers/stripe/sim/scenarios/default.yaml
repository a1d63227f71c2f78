apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: The published limits of a live account, and no faults.
spec:
  steps: []
