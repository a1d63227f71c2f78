apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: Each model allows 5 requests, 3,000 input tokens and 6,400 output tokens a minute.
spec:
  steps:
    - limits:
        requests: { rate: 5/m, burst: 5 }
        input-tokens: { rate: 3000/m, burst: 3000 }
        output-tokens: { rate: 6400/m, burst: 6400 }
        other-requests: { rate: 60/m, burst: 2 }
