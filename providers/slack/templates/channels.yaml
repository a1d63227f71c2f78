apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: channels
  description: The workspace's public channels, which other jobs fan out over.
spec:
  provider: slack
  role: both
  defaultInterval: 30m
  request: { path: /conversations.list }
  estimate: { pagesPerRun: 2 }
  extract:
    items: response.body.channels
    inventory:
      key: item.id
      fields: { id: item.id, name: item.name }
    metrics:
      - name: slack_channel_members
        help: Members of the general channel, and of those whose names start with "team-".
        skipIf: '!item.is_general && !item.name.startsWith("team-")'
        value: item.num_members
        labels: { channel: item.name }
