apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: batches
  description: The batches in which requests failed.
spec:
  provider: openai
  defaultInterval: 5m
  request: { path: /batches }
  extract:
    items: response.body.data
    metrics:
      - name: openai_batch_failed_requests
        help: The requests of a batch that failed.
        skipIf: item.request_counts.failed == 0
        value: item.request_counts.failed
        labels: { batch: item.id, status: item.status }
