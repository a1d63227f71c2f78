apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: github
  params: { org: acme }
  secrets:
    token: { env: GITHUB_TOKEN }
