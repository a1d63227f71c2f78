apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: devices
spec: { account: rms, template: devices }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: device-radio
spec: { account: rms, template: device-radio }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: companies
spec: { account: rms, template: companies }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: tags
spec: { account: rms, template: tags }
