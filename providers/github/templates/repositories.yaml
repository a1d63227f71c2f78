apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: repositories
  description: The organization's repositories, which other jobs fan out over.
spec:
  provider: github
  role: both
  defaultInterval: 1h
  request: { path: '/orgs/{org}/repos' }
  estimate: { pagesPerRun: 3 }
  extract:
    inventory:
      key: item.full_name
      fields: { owner: item.owner.login, name: item.name, topics: item.topics }
    metrics:
      - name: github_repository_stars
        help: Stars of a repository with the topic "production".
        skipIf: '!("production" in item.topics)'
        value: item.stargazers_count
        labels: { repository: item.full_name }
      - name: github_repository_open_issues
        help: Open issues and pull requests of a repository with the topic "production".
        skipIf: '!("production" in item.topics)'
        value: item.open_issues_count
        labels: { repository: item.full_name }
