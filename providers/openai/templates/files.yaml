apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: files
  description: The files of more than 4.5 MB.
spec:
  provider: openai
  defaultInterval: 5m
  request: { path: /files }
  estimate: { pagesPerRun: 2 }
  extract:
    items: response.body.data
    metrics:
      - name: openai_large_file_bytes
        help: The size of a file of more than 4.5 MB.
        skipIf: item.bytes <= 4500000
        value: item.bytes
        labels: { file: item.id, purpose: item.purpose }
