apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: files
spec: { account: acme, template: files }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: storage
spec: { account: acme, template: storage }
