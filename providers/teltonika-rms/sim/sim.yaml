apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: teltonika-rms
spec:
  basePath: /api
  portOffset: 3
  inventory:
    seed: 42
    sets:
      - { name: companies, count: 3 }
      - { name: tags, parent: companies, count: 3 }
      - { name: devices, parent: companies, count: 10 }
  auth:
    accept:
      bearer: [sim-api-key]

  headers:
    X-RateLimit-Limit: limit:monthly.max
    X-RateLimit-Remaining: limit:monthly.remaining
    X-RateLimit-Reset: limit:monthly.resetEpoch
  errors:
    authFailed:
      body: { success: false, errors: [{ code: UNAUTHORIZED, message: Unauthorized. }] }
    notFound:
      body: { success: false, errors: [{ code: NOT_FOUND, message: Not found. }] }
    badRequest:
      body:
        success: false
        errors: [{ code: BAD_REQUEST, source: '{param}', message: '{message}' }]
    rateLimited:
      body: { success: false, errors: [{ code: TOO_MANY_REQUESTS, message: Too many requests. }] }
    injected:
      body: { success: false, errors: [{ code: SERVER_ERROR, message: '{message}' }] }

  paging:
    defaultSize: 10
    envelope: { meta.total: total }

  routes:
    - path: /devices
      pagination: offset
      response:
        body: { success: true }
        itemsField: data
        items:
          set: devices
          template: fixtures/device.json.njk
          # The condition spares a long list an include for each item when nothing is asked.
          filter: &query >-
            {% if query.id or query.q or query.status %}{% include "fixtures/matches-query.njk" %}
            {% else %}true{% endif %}

    - path: /devices/{id}
      response:
        template: fixtures/device-by-id.json.njk

    - path: /companies
      pagination: offset
      response:
        body: { success: true }
        itemsField: data
        items: { set: companies, template: fixtures/company.json.njk, filter: *query }

    - path: /companies/{id}
      response:
        template: fixtures/company-by-id.json.njk

    - path: /tags
      pagination: offset
      response:
        body: { success: true }
        itemsField: data
        items: { set: tags, template: fixtures/tag.json.njk, filter: *query }
