apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Other applications leave one request a second of each organization's rate.
spec:
  steps:
    - limits:
        organization: { rate: 1/s, burst: 1 }
