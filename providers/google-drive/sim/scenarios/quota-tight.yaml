apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The user has 250 units a minute, which is two pages of files.
spec:
  steps:
    - limits: { user: { max: 250 } }
