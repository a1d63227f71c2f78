apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: tags
  description: How many devices carry each tag.
spec:
  provider: teltonika-rms
  defaultInterval: 1h
  defaultPriority: low
  request: { path: /tags }
  extract:
    items: response.body.data
    metrics:
      - name: teltonika_rms_tag_devices
        help: Devices that carry the tag.
        value: item.devices_count
        labels: { company_id: item.company_id, tag_id: item.id, tag: item.name }
