apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: microsoft-graph
  params: { baseURL: $SIM_URL }
  secrets:
    token: { env: GRAPH_TOKEN }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: users
spec: { account: acme, template: users }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: messages
spec: { account: acme, template: messages }
