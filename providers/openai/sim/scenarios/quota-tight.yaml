apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Each model allows 3 requests and 4,000 tokens a minute, and 200 requests a day.
spec:
  steps:
    - limits:
        requests: { rate: 3/m, burst: 3 }
        tokens: { rate: 4000/m, burst: 4000 }
        daily-requests: { max: 200 }
        other-requests: { rate: 60/m, burst: 2 }
