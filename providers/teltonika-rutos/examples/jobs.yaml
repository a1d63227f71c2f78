apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: device
spec: { account: routers, template: device }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: usage
spec: { account: routers, template: usage }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: modems
spec: { account: routers, template: modems }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: interfaces
spec: { account: routers, template: interfaces }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: failover
spec: { account: routers, template: failover }
