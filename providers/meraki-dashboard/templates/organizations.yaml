apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: organizations
  description: The organizations that the other templates fan out over.
spec:
  provider: meraki-dashboard
  role: both
  defaultInterval: 1h
  defaultPriority: high
  request: { path: /organizations }
  extract:
    filter: item.api.enabled && item.id == default(account.params.organizationId, item.id)
    inventory:
      key: item.id
      fields: { id: item.id, name: item.name }
    info:
      - name: meraki_organization_info
        help: An organization that has API access turned on.
        labels:
          organization_id: item.id
          name: item.name
          licensing: item.licensing.model
