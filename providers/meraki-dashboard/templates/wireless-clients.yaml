apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: wireless-clients
  description: The clients of each access point.
spec:
  provider: meraki-dashboard
  defaultInterval: 10m
  forEach:
    template: organizations
    vars: { organizationId: parent.id }
  request:
    path: /organizations/{organizationId}/wireless/clients/overview/byDevice
  extract:
    items: response.body.items
    metrics:
      - name: meraki_wireless_clients
        help: Clients that are online on the access point.
        value: item.counts.byStatus.online
        labels:
          network_id: item.network.id
          serial: item.serial
