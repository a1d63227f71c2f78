apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Slack sets rates and no daily quota, so the rates of tiers 2 and 3 are cut.
spec:
  steps:
    - limits:
        tier-2: { rate: 1/m, burst: 1 }
        tier-3: { rate: 2/m, burst: 10 }
