apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Stripe sets rates and no daily quota, so the rate is cut to 2 requests a second.
spec:
  steps:
    - limits: { global-rate: { rate: 2/s, burst: 2 } }
