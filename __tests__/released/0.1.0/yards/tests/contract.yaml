apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: test
spec:
  provider: yards
  params:
    baseURL: $SIM_URL
  secrets:
    apiKey:
      env: API_KEY
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sites
spec:
  account: test
  template: sites
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: devices
spec:
  account: test
  template: devices
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: usage
spec:
  account: test
  template: usage
