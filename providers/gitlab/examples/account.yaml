apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: gitlab
  secrets:
    token: { env: GITLAB_TOKEN }
