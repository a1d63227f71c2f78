apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: shop
spec:
  provider: stripe
  params: { baseURL: $SIM_URL }
  secrets:
    apiKey: { env: STRIPE_API_KEY }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: charges
spec: { account: shop, template: charges }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: subscriptions
spec: { account: shop, template: subscriptions }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: open-invoices
spec: { account: shop, template: open-invoices }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: payouts
spec: { account: shop, template: payouts }
