apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: messages
  description: The newest mail of the signed-in user.
spec:
  provider: microsoft-graph
  defaultInterval: 3m
  request:
    path: /me/messages
    query: { $top: '3' }
  pagination: { type: none }
  extract:
    items: response.body.value
    metrics:
      - name: microsoft_graph_message_read
        help: Whether one of the three newest messages has been read.
        value: item.isRead
        labels: { message: item.id, importance: item.importance }
