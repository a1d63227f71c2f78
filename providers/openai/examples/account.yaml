apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: lab
spec:
  provider: openai
  secrets:
    apiKey: { env: OPENAI_API_KEY }
