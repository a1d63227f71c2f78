apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: device-availabilities
  description: Whether each device is up.
spec:
  provider: meraki-dashboard
  defaultInterval: 5m
  defaultPriority: critical
  forEach:
    template: organizations
    vars: { organizationId: parent.id }
  request:
    path: /organizations/{organizationId}/devices/availabilities
  extract:
    metrics:
      - name: meraki_device_up
        help: Whether the device reaches the Meraki cloud, with or without an alert.
        value: item.status in ["online", "alerting"]
        labels: &device
          network_id: item.network.id
          serial: item.serial
          product_type: item.productType
      - name: meraki_device_alerting
        help: Present while the device has an alert.
        value: '1'
        skipIf: item.status != "alerting"
        labels: *device
