apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: default
  description: The limits of gitlab.com, and no faults.
spec:
  steps: []
