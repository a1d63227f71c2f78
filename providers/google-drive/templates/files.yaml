apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: files
  description: The user's files.
spec:
  provider: google-drive
  defaultInterval: 2h
  request:
    path: /files
    query: { fields: 'nextPageToken,files(id,name,size,starred)' }
  estimate: { pagesPerRun: 3 }
  extract:
    items: response.body.files
    metrics:
      - name: google_drive_starred_file_bytes
        help: The size of a starred file.
        skipIf: '!item.starred || !has(item.size)'
        value: toFloat(item.size)
        labels: { file: item.id, name: item.name }
    post:
      - name: google_drive_files
        help: Files and folders that the user can see.
        value: responses.map(r, size(r.body.files)).sum()
