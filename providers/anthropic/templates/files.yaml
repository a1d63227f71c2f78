apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: files
  description: The files of more than 4.5 MB.
spec:
  provider: anthropic
  defaultInterval: 5m
  request: { path: /v1/files }
  pagination:
    type: cursor
    cursor:
      cursor: 'response.body.next_page == null ? "" : response.body.next_page'
      param: page
      pageSizeParam: limit
      pageSize: 100
  extract:
    items: response.body.data
    metrics:
      - name: anthropic_large_file_bytes
        help: The size of a file of more than 4.5 MB.
        skipIf: item.size_bytes <= 4500000
        value: item.size_bytes
        labels: { file: item.id }
