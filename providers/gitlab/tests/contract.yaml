apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: gitlab
  params: { baseURL: $SIM_URL }
  secrets:
    token: { env: GITLAB_TOKEN }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: projects
spec: { account: acme, template: projects }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: failed-pipelines
spec: { account: acme, template: failed-pipelines }
