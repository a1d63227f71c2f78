apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: users
  description: The people and bots of the workspace.
spec:
  provider: notion
  defaultInterval: 2h
  request: { path: /users }
  estimate: { pagesPerRun: 3 }
  extract:
    items: response.body.results
    info:
      - name: notion_bot_info
        help: A bot of the workspace.
        skipIf: item.type != "bot"
        labels: { user: item.id, name: item.name }
    post:
      - name: notion_users
        help: People and bots in the workspace.
        value: responses.map(r, size(r.body.results)).sum()
