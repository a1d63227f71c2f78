apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: shop
spec:
  provider: stripe
  secrets:
    apiKey: { env: STRIPE_API_KEY }
