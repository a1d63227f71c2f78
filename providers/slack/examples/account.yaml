apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: slack
  secrets:
    token: { env: SLACK_TOKEN }
