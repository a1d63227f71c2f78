apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: devices
  description: The name, model and firmware of each device.
spec:
  provider: meraki-dashboard
  defaultInterval: 1h
  defaultPriority: low
  forEach:
    template: organizations
    vars: { organizationId: parent.id }
  request:
    path: /organizations/{organizationId}/devices
  extract:
    info:
      - name: meraki_device_info
        help: A device, to join with other series by serial.
        labels:
          serial: item.serial
          name: default(item.name, "")
          model: item.model
          firmware: default(item.firmware, "")
