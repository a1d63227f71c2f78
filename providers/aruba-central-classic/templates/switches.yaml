apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: switches
  description: The status and the load of each switch.
spec:
  provider: aruba-central-classic
  defaultInterval: 5m
  request:
    path: /monitoring/v1/switches
    query: { calculate_total: 'true' }
  extract:
    items: response.body.switches
    metrics:
      - name: aruba_switch_up
        help: Whether Central sees a switch as up.
        value: item.status == "Up"
        labels: { serial: item.serial, name: item.name, site: item.site, model: item.model }
      - name: aruba_switch_cpu_utilization_ratio
        help: The share of a switch's CPU that is in use.
        skipIf: item.status != "Up"
        value: toFloat(item.cpu_utilization) / 100.0
        labels: { serial: item.serial, name: item.name, site: item.site }
      # A ratio, since the unit of the two figures is not documented.
      - name: aruba_switch_memory_utilization_ratio
        help: The share of a switch's memory that is in use.
        skipIf: default(item.mem_total, 0) == 0
        value: toFloat(item.mem_total - item.mem_free) / toFloat(item.mem_total)
        labels: { serial: item.serial, name: item.name, site: item.site }
