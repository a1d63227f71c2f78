apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The mailbox allows 20 requests in 10 minutes, and the directory 2 lists in 10 seconds.
spec:
  steps:
    - limits: { mailbox: { max: 20 }, directory: { max: 4 } }
