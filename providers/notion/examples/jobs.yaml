apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: users
spec: { account: acme, template: users }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: connection
spec: { account: acme, template: connection }
