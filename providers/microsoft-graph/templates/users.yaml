apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: users
  description: The tenant's users.
spec:
  provider: microsoft-graph
  defaultInterval: 2h
  request: { path: /users }
  estimate: { pagesPerRun: 3 }
  extract:
    items: response.body.value
    post:
      - name: microsoft_graph_users
        help: Users in the tenant.
        value: responses.map(r, size(r.body.value)).sum()
