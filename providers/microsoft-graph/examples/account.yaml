apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: microsoft-graph
  secrets:
    token: { env: GRAPH_TOKEN }
