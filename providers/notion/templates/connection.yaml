apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: connection
  description: The connection that the token belongs to.
spec:
  provider: notion
  defaultInterval: 3m
  request: { path: /users/me }
  pagination: { type: none }
  extract:
    metrics:
      - name: notion_max_upload_bytes
        help: The largest file that the workspace's plan allows.
        value: item.bot.workspace_limits.max_file_upload_size_in_bytes
        labels: { workspace: item.bot.workspace_name }
