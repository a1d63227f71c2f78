apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: quota-tight
  description: The daily quota is 800, which the example config spends before noon.
spec:
  steps:
    # Without `at`, a step starts with the simulator. Without `for`, it never ends.
    - limits:
        daily: { max: 800 }
