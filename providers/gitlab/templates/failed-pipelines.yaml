apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: failed-pipelines
  description: The failed pipelines of each project with the topic "production".
spec:
  provider: gitlab
  defaultInterval: 9m
  forEach:
    template: projects
    filter: '"production" in parent.topics'
    vars: { id: string(parent.id) }
  request:
    path: /projects/{id}/pipelines
    query: { status: failed }
  extract:
    metrics:
      - name: gitlab_failed_pipeline_timestamp_seconds
        help: When a pipeline failed.
        value: int(parseTimestamp(item.updated_at))
        labels: { project: parent.path, pipeline: string(item.iid) }
