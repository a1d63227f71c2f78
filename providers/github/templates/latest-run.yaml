apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: latest-run
  description: The last finished workflow run of each repository with the topic "production".
spec:
  provider: github
  defaultInterval: 20m
  forEach:
    template: repositories
    filter: '"production" in parent.topics'
    vars: { owner: parent.owner, repo: parent.name }
  request:
    path: /repos/{owner}/{repo}/actions/runs
    query: { status: completed, per_page: '1' }
  pagination: { type: none }
  extract:
    items: response.body.workflow_runs
    metrics:
      - name: github_latest_run_success
        help: Whether the last finished workflow run succeeded.
        value: item.conclusion == "success"
        labels: &repository { repository: vars.owner + "/" + vars.repo }
      - name: github_latest_run_duration_seconds
        help: How long it took.
        value: int(parseTimestamp(item.updated_at)) - int(parseTimestamp(item.run_started_at))
        labels: *repository
