apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: networks
  description: The name and time zone of each network.
spec:
  provider: meraki-dashboard
  defaultInterval: 1h
  defaultPriority: low
  forEach:
    template: organizations
    vars: { organizationId: parent.id }
  request:
    path: /organizations/{organizationId}/networks
  extract:
    info:
      - name: meraki_network_info
        help: A network, and the organization that it belongs to.
        labels:
          organization_id: item.organizationId
          network_id: item.id
          name: item.name
          time_zone: item.timeZone
