apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: A busy router, which takes one request at a time and one every two seconds.
spec:
  steps:
    - limits:
        per-second: { rate: 30/m, burst: 1 }
        concurrent: { max: 1 }
