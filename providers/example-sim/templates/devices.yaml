# The second level of the fan-out: a child of sites, and the parent of sensors.
apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: devices
  description: The controllers of each site.
spec:
  provider: example-sim
  role: both
  defaultInterval: 15m
  # One run for each item in the inventory of sites. `vars` fill the path.
  forEach:
    template: sites
    vars: { siteId: parent.id }
  request: { path: '/sites/{siteId}/devices' }
  pagination:
    type: offset
    offset: { offsetParam: offset, limitParam: limit, pageSize: 3, total: response.body.total }
  extract:
    items: response.body.data
    inventory:
      key: item.id
      fields: { id: item.id }
    info:
      - name: example_device_info
        help: The name, the model and the serial number of a device.
        labels: { device: item.id, name: item.name, model: item.model, serial: item.serial }
    metrics:
      # True becomes 1, and false 0.
      - name: example_device_up
        help: Whether a device is online.
        value: item.status == "online"
        labels: { site: vars.siteId, device: item.id }
      - name: example_device_reports_total
        type: counter
        help: Reports that a device has sent.
        value: item.reports_sent
        labels: { site: vars.siteId, device: item.id }
