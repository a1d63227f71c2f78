apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: messages
  description: The mail of the signed-in user.
spec:
  provider: microsoft-graph
  defaultInterval: 3m
  request:
    path: /me/messages
    query: { $top: '100' }
  estimate: { pagesPerRun: 2 }
  extract:
    items: response.body.value
    post:
      - name: microsoft_graph_unread_messages
        help: Messages that have not been read.
        value: responses.map(r, size(r.body.value.filter(m, !m.isRead))).sum()
