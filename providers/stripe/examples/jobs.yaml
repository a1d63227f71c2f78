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
