apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: visits
  description: When a crew next comes to each site.
spec:
  provider: example-sim
  defaultInterval: 1h
  request:
    path: /visits
    query: { limit: '5' }
  # For paging that no other style fits: an expression gives the next query, or null at the end.
  pagination:
    type: expression
    expression:
      next: >-
        response.body.has_more
          ? dyn({"query": {"after": response.body.data[size(response.body.data) - 1].id}})
          : null
  extract:
    items: response.body.data
    metrics:
      - name: example_visit_due_timestamp_seconds
        help: When a task is next due, as a Unix time.
        value: int(parseTimestamp(item.due_at))
        labels: { site: item.site_id, visit: item.id, task: item.task }
