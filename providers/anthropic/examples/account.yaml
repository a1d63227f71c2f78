apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: lab
spec:
  provider: anthropic
  secrets:
    apiKey: { env: ANTHROPIC_API_KEY }
