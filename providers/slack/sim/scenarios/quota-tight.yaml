apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Slack sets rates and no daily quota, so each list gets the rate of tier 1.
spec:
  steps:
    - limits:
        tier-2: { rate: 1/m, burst: 1 }
        tier-3: { rate: 1/m, burst: 1 }
