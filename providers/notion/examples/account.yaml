apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: notion
  secrets:
    token: { env: NOTION_TOKEN }
