apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: gateways
  description: The status, the load and the uptime of each gateway.
spec:
  provider: aruba-central-classic
  defaultInterval: 5m
  request:
    path: /monitoring/v1/gateways
    query: { calculate_total: 'true' }
  extract:
    items: response.body.gateways
    metrics:
      - name: aruba_gateway_up
        help: Whether Central sees a gateway as up.
        value: item.status == "Up"
        labels: { serial: item.serial, name: item.name, site: item.site, model: item.model }
      - name: aruba_gateway_cpu_utilization_ratio
        help: The share of a gateway's CPU that is in use.
        skipIf: item.status != "Up"
        value: toFloat(item.cpu_utilization) / 100.0
        labels: { serial: item.serial, name: item.name, site: item.site }
      # A ratio, since the unit of the two figures is not documented.
      - name: aruba_gateway_memory_utilization_ratio
        help: The share of a gateway's memory that is in use.
        skipIf: default(item.mem_total, 0) == 0
        value: toFloat(item.mem_total - item.mem_free) / toFloat(item.mem_total)
        labels: { serial: item.serial, name: item.name, site: item.site }
      - name: aruba_gateway_uptime_seconds
        help: The time since a gateway last started.
        skipIf: item.status != "Up"
        value: item.uptime
        labels: { serial: item.serial, name: item.name, site: item.site }
