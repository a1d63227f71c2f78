apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: users
spec: { account: acme, template: users }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: messages
spec: { account: acme, template: messages }
