apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: alerts
  description: The alerts of every device.
spec:
  provider: example-sim
  defaultInterval: 30m
  request: { path: /alerts }
  pagination:
    type: cursor
    cursor:
      # The last page has no such header, and an empty cursor ends the list.
      cursor: default(response.headers['x-next-cursor'][0], '')
      param: cursor
      pageSizeParam: limit
      pageSize: 10
  extract:
    items: response.body.data
    filter: item.state == "open"
    info:
      - name: example_alert_info
        help: An alert that is open.
        labels: { alert: item.id, device: item.device_id, severity: item.severity }
    # `post` runs once, after the last page, with every page in `responses`.
    post:
      - name: example_alerts
        help: Alerts, open or resolved.
        value: responses[0].body.total
