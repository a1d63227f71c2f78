apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: projects
  description: The projects that the user is a member of, which other jobs fan out over.
spec:
  provider: gitlab
  role: both
  defaultInterval: 2h
  request:
    path: /projects
    query: { membership: 'true', simple: 'true' }
  estimate: { pagesPerRun: 2 }
  extract:
    inventory:
      key: string(item.id)
      fields: { id: item.id, path: item.path_with_namespace, topics: item.topics }
    metrics:
      - name: gitlab_project_stars
        help: Stars of a project with the topic "production".
        skipIf: '!("production" in item.topics)'
        value: item.star_count
        labels: { project: item.path_with_namespace }
