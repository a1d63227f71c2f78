apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: latest-message
  description: The last message of each channel whose name starts with "alerts-".
spec:
  provider: slack
  defaultInterval: 30m
  forEach:
    template: channels
    filter: parent.name.startsWith("alerts-")
    vars: { channel: parent.id }
  request:
    path: /conversations.history
    query: { channel: { expr: vars.channel }, limit: '1' }
  pagination: { type: none }
  extract:
    items: response.body.messages
    metrics:
      - name: slack_channel_last_message_timestamp_seconds
        help: When the last message was posted.
        value: toFloat(item.ts)
        labels: { channel: parent.name }
