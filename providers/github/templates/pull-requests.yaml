apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: pull-requests
  description: The open pull requests of each repository with the topic "production".
spec:
  provider: github
  defaultInterval: 30m
  forEach:
    template: repositories
    filter: '"production" in parent.topics'
    vars: { owner: parent.owner, repo: parent.name }
  request:
    path: /repos/{owner}/{repo}/pulls
    query: { state: open }
  extract:
    filter: '!item.draft'
    metrics:
      - name: github_pull_request_created_timestamp_seconds
        help: When a pull request that waits for review was opened.
        value: int(parseTimestamp(item.created_at))
        labels:
          repository: vars.owner + "/" + vars.repo
          number: string(item.number)
