apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sites
spec: { account: central, template: sites }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: aps
spec: { account: central, template: aps }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: switches
spec: { account: central, template: switches }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: gateways
spec: { account: central, template: gateways }
