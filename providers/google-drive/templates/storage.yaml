apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: storage
  description: The user's storage quota.
spec:
  provider: google-drive
  defaultInterval: 3m
  request:
    path: /about
    query: { fields: storageQuota }
  pagination: { type: none }
  extract:
    metrics:
      - name: google_drive_storage_used_bytes
        help: Storage in use, in all of Google's services.
        value: toFloat(item.storageQuota.usage)
