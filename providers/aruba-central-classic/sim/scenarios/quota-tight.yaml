apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The daily quota is 600, which the example config spends before noon.
spec:
  steps:
    - limits:
        daily: { max: 600 }
