# A Job runs a template for an account, at the template's interval unless it sets its own.
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sites
spec: { account: greenhouses, template: sites }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: devices
spec: { account: greenhouses, template: devices }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sensors
spec: { account: greenhouses, template: sensors }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: alerts
spec: { account: greenhouses, template: alerts }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: visits
spec: { account: greenhouses, template: visits }
