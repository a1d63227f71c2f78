apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: meraki-dashboard
  displayName: Cisco Meraki Dashboard
  description: Organizations, networks and devices of the Meraki Dashboard API v1.
  version: 0.1.0
  docs: https://developer.cisco.com/meraki/api-v1/
  categories: [network]
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://api.meraki.com/api/v1" | trimSuffix "/" }}'
  params:
    - name: baseURL
      description: For a regional host, such as https://api.meraki.ca/api/v1.
    - name: organizationId
      description: Collect only this organization, of all that the key can see.
  secrets:
    - name: apiKey
      required: true
      description: A Dashboard API key. Read-only access is enough.
  auth:
    type: bearer
    bearer: { token: { secret: apiKey } }
  # A request may be sent on to the host that holds its organization, such as n123.meraki.com.
  redirects:
    hosts: ['*.meraki.com', '*.meraki.ca', '*.meraki.cn', '*.meraki.in', '*.gov-meraki.com']
  pagination:
    type: link_header
    linkHeader: { pageSizeParam: perPage, pageSize: 1000 }
  errors:
    # No header says which limit refused.
    rateLimited: { penalize: all }
  limits:
    - name: organization
      description: Shared by every application that calls the organization.
      kind: rate
      rate: 10/s
      burst: 20
      scope: { by: ['var:organizationId'] }
      source: { kind: vendor-docs, url: 'https://developer.cisco.com/meraki/api-v1/rate-limit/' }
    - name: source-ip
      description: Per source address. All clients of one simulator count as one address.
      kind: rate
      rate: 100/s
      source: { kind: vendor-docs, url: 'https://developer.cisco.com/meraki/api-v1/rate-limit/' }
    - name: concurrent
      description: Per source address. A third party quotes it from older vendor docs.
      kind: concurrency
      max: 10
      source: { kind: assumed, url: 'https://support.zabbix.com/browse/ZBX-22145' }
