apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: aruba-central-classic
spec:
  portOffset: 0
  inventory:
    sets:
      - { name: sites, count: 6 }
      # 108 in all, so a client that ignores paging misses some.
      - { name: aps, parent: sites, count: 18 }
      - { name: switches, parent: sites, count: 2 }
      - { name: gateways, parent: sites, count: 1 }

  auth:
    accept:
      plugin:
        clients:
          - { clientId: sim-client, clientSecret: sim-secret }
        # The pair that the web UI hands out. Both count as issued when the simulator starts.
        refreshTokens: [sim-refresh-token]
        accessTokens: [sim-access-token]
    tokenLifetime: 2h
    refresh: { lifetime: 360h }

  headers:
    X-RateLimit-Limit-day: limit:daily.max
    X-RateLimit-Remaining-day: limit:daily.remaining
    X-RateLimit-Limit-second: limit:per-second.max
    X-RateLimit-Remaining-second: limit:per-second.remaining

  errors:
    # The vendor's SDK refreshes only when it finds invalid_token in the body.
    authFailed:
      body: { error: invalid_token, error_description: The access token is invalid or has expired }
    notFound:
      body: { message: Not found }
    badRequest:
      body: { description: 'Invalid value for {param}' }
    rateLimited:
      retryAfter: none
      body: { message: API rate limit exceeded }
    injected:
      body: { message: '{message}' }

  paging:
    defaultSize: 100
    maxSize: 1000
    outOfRange: reject
    envelope: { count: count }

  routes:
    - path: /monitoring/v2/aps
      pagination: offset
      response:
        template: fixtures/aps.json.njk
        items: { set: aps, template: fixtures/ap.json.njk }
        itemsField: aps
    - path: /monitoring/v1/switches
      pagination: offset
      response:
        template: fixtures/switches.json.njk
        items: { set: switches, template: fixtures/switch.json.njk }
        itemsField: switches
    - path: /monitoring/v1/gateways
      pagination: offset
      response:
        template: fixtures/gateways.json.njk
        items: { set: gateways, template: fixtures/gateway.json.njk }
        itemsField: gateways
    - path: /central/v2/sites
      pagination: offset
      response:
        template: fixtures/sites.json.njk
        items: { set: sites, template: fixtures/site.json.njk }
        itemsField: sites
