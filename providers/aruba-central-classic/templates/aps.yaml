apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: aps
  description: The status and the clients of each access point.
spec:
  provider: aruba-central-classic
  defaultInterval: 2m
  request:
    path: /monitoring/v2/aps
    query: { calculate_total: 'true', calculate_client_count: 'true' }
  extract:
    items: response.body.aps
    metrics:
      - name: aruba_ap_up
        help: Whether Central sees an access point as up.
        value: item.status == "Up"
        labels: { serial: item.serial, name: item.name, site: item.site, model: item.model }
      - name: aruba_ap_clients
        help: Wireless clients of an access point.
        skipIf: item.status != "Up"
        value: item.client_count
        labels: { serial: item.serial, name: item.name, site: item.site }
