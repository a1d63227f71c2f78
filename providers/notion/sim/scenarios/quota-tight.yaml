apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The connection may make 2 requests a minute.
spec:
  steps:
    - limits: { connection: { max: 2 } }
