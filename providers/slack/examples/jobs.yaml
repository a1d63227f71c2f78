apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: channels
spec: { account: acme, template: channels }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: latest-message
spec: { account: acme, template: latest-message }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: users
spec: { account: acme, template: users }
