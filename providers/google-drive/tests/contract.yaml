apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: google-drive
  params: { baseURL: $SIM_URL }
  secrets:
    token: { env: DRIVE_TOKEN }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: files
spec: { account: acme, template: files }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: storage
spec: { account: acme, template: storage }
