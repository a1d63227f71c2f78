apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: device-radio
  description: The mobile signal of each router that is online, at one request for each.
spec:
  provider: teltonika-rms
  defaultInterval: 30m
  defaultPriority: low
  forEach:
    template: devices
    filter: parent.online
    vars: { id: parent.id }
  request:
    path: /devices/{id}
  pagination: { type: none }
  extract:
    items: '[response.body.data]'
    filter: default(item.signal, null) != null
    metrics:
      - name: teltonika_rms_device_signal_dbm
        help: Received signal strength.
        value: item.signal
        labels: &device { device_id: item.id }
      - name: teltonika_rms_device_rsrp_dbm
        help: Power of the LTE reference signal.
        value: item.rsrp
        skipIf: default(item.rsrp, null) == null
        labels: *device
      - name: teltonika_rms_device_sinr_decibels
        help: Signal over interference and noise.
        value: item.sinr
        skipIf: default(item.sinr, null) == null
        labels: *device
