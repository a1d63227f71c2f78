apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: runners
  description: The organization's self-hosted runners.
spec:
  provider: github
  defaultInterval: 5m
  request: { path: '/orgs/{org}/actions/runners' }
  extract:
    items: response.body.runners
    metrics:
      - name: github_runner_up
        help: Whether the runner is online.
        value: item.status == "online"
        labels: { runner: item.name }
      - name: github_runner_busy
        help: Whether the runner has a job.
        value: item.busy
        labels: { runner: item.name }
