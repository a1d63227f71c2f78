apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: device
  description: The model, serial number and firmware of the router.
spec:
  provider: teltonika-rutos
  defaultInterval: 1h
  defaultPriority: low
  request: { path: /system/device/status }
  extract:
    items: '[response.body.data]'
    info:
      - name: teltonika_rutos_device_info
        help: The router.
        labels:
          hostname: item.static.hostname
          model: item.static.model
          firmware: item.static.fw_version
          serial: item.mnfinfo.serial
