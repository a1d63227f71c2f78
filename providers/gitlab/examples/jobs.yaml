apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: projects
spec: { account: acme, template: projects }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: failed-pipelines
spec: { account: acme, template: failed-pipelines }
