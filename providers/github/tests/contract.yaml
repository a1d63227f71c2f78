apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: github
  params: { baseURL: $SIM_URL, org: acme }
  secrets:
    token: { env: GITHUB_TOKEN }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: repositories
spec: { account: acme, template: repositories }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: pull-requests
spec: { account: acme, template: pull-requests }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: latest-run
spec: { account: acme, template: latest-run }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: runners
spec: { account: acme, template: runners }
