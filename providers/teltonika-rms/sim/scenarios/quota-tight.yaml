apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: A month of 1,000 requests, which the example config spends within a day.
spec:
  steps:
    - limits:
        monthly: { max: 1000 }
