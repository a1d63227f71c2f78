apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: yards
spec:
  basePath: /v1
  auth:
    accept:
      bearer:
        - sim-api-key
  limits:
    daily:
      headers:
        X-Remaining: limit:daily.remaining
  routes:
    - method: GET
      path: /sites
      pagination: offset
      paging:
        envelope:
          has_more: hasMore
      response:
        file: fixtures/sites.json
        itemsField: data
    - method: GET
      path: /sites/{siteId}/devices
      response:
        file: fixtures/devices/{siteId}.json
    - method: GET
      path: /usage
      response:
        template: fixtures/usage.json.tmpl
