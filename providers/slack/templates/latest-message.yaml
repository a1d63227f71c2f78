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
  # One message is enough, but a page may be empty before the end of its list.
  pagination:
    type: expression
    expression:
      next: >-
        size(response.body.messages) == 0 && response.body.has_more
        ? {"query": {"cursor": response.body.response_metadata.next_cursor}} : null
  extract:
    items: response.body.messages
    metrics:
      - name: slack_channel_last_message_timestamp_seconds
        help: When the last message was posted.
        value: toFloat(item.ts)
        labels: { channel: parent.name }
