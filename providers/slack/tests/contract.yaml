apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: slack
  params: { baseURL: $SIM_URL }
  secrets:
    token: { env: SLACK_TOKEN }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: channels
spec: { account: acme, template: channels }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: latest-message
spec: { account: acme, template: latest-message }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: users
spec: { account: acme, template: users }
