# The third level: one run for each device of each site, which is where most of the quota goes.
apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: sensors
  description: The readings of each device.
spec:
  provider: example-sim
  defaultInterval: 30m
  forEach:
    template: devices
    vars: { deviceId: parent.id }
  request: { path: '/devices/{deviceId}/sensors' }
  pagination:
    type: link_header
    linkHeader: { pageSizeParam: per_page, pageSize: 2 }
  # The body is the list itself, so `items` is not needed.
  extract:
    # An offline device has no readings. A gap is truer than a zero.
    filter: item.value != null
    metrics:
      - name: example_sensor_temperature_celsius
        help: The temperature of the air.
        skipIf: item.kind != "temperature"
        value: item.value
        # siteId comes down the chain, from the forEach of devices.
        labels: { site: vars.siteId, device: vars.deviceId, sensor: item.id }
      - name: example_sensor_humidity_ratio
        help: The relative humidity of the air.
        skipIf: item.kind != "humidity"
        value: item.value
        labels: { site: vars.siteId, device: vars.deviceId, sensor: item.id }
      - name: example_sensor_moisture_ratio
        help: The water content of the soil.
        skipIf: item.kind != "moisture"
        value: item.value
        labels: { site: vars.siteId, device: vars.deviceId, sensor: item.id }
