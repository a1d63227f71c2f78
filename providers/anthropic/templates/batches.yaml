apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: batches
  description: The message batches in which requests failed.
spec:
  provider: anthropic
  defaultInterval: 5m
  request: { path: /v1/messages/batches }
  estimate: { pagesPerRun: 2 }
  extract:
    items: response.body.data
    metrics:
      - name: anthropic_batch_errored_requests
        help: The requests of a batch that ended in an error.
        skipIf: item.request_counts.errored == 0
        value: item.request_counts.errored
        labels: { batch: item.id }
