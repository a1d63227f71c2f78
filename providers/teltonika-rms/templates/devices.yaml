apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: devices
  description: The state of every router, and the inventory that device-radio fans out over.
spec:
  provider: teltonika-rms
  role: both
  defaultInterval: 5m
  defaultPriority: critical
  request:
    path: /devices
    query:
      fields: id,company_id,name,model,serial,firmware,status,last_connection_at,router_uptime,temperature
  extract:
    items: response.body.data
    # Status 2 is a device that has yet to connect for the first time.
    filter: default(item.status, 0) != 2
    inventory:
      key: item.id
      fields:
        id: item.id
        online: default(item.status, 0) == 1
    info:
      - name: teltonika_rms_device_info
        help: A router, to join with other series by device_id.
        labels:
          device_id: item.id
          company_id: item.company_id
          name: item.name
          model: item.model
          serial: item.serial
          firmware: item.firmware
    metrics:
      - name: teltonika_rms_device_up
        help: Whether the router is connected to RMS.
        value: default(item.status, 0) == 1
        labels: &device { device_id: item.id }
      - name: teltonika_rms_device_last_connection_timestamp_seconds
        help: When the router last reached RMS.
        value: int(parseTimestamp(item.last_connection_at, "2006-01-02 15:04:05"))
        skipIf: default(item.last_connection_at, null) == null
        labels: *device
      - name: teltonika_rms_device_uptime_seconds
        help: Time since the router started.
        value: item.router_uptime
        skipIf: default(item.router_uptime, null) == null
        labels: *device
      - name: teltonika_rms_device_temperature_celsius
        help: The temperature that the router reports.
        value: toFloat(item.temperature) / 10.0
        skipIf: default(item.temperature, null) == null
        labels: *device
