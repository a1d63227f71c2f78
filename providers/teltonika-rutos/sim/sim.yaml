apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: teltonika-rutos
spec:
  basePath: /api
  portOffset: 4
  inventory:
    seed: 42
    sets:
      # The API speaks of one router, which is the first of this set.
      - { name: routers, count: 1 }
      - { name: modems, parent: routers, count: 1 }
  auth:
    # Limits are counted for each user, so a user can stand for a router of a fleet.
    accept:
      logins:
        - { username: admin, password: sim-password }
        - { username: monitor-1, password: sim-password }
        - { username: monitor-2, password: sim-password }
    # RutOS announces one second less, as login.json does.
    tokenLifetime: 5m
    loginResponse: fixtures/login.json
    logoutResponse: fixtures/logout.json

  errors:
    authFailed:
      body: { success: false, errors: [{ code: 123, error: Invalid token }] }
    authMissing:
      body: { success: false, errors: [{ code: 120, error: Unauthorized }] }
    loginFailed:
      body: { success: false, errors: [{ code: 121, error: Login failed }] }
    notFound:
      body: { success: false, errors: [{ code: 100, error: Not implemented }] }
    # No code is known for these two, so 429 and 500 stand in.
    rateLimited:
      body: { success: false, errors: [{ code: 429, error: Too many requests }] }
    injected:
      body: { success: false, errors: [{ code: 500, error: '{message}' }] }

  routes:
    - path: /session/status
      response:
        body: { success: true, data: { active: true } }

    - path: /system/device/status
      response:
        template: fixtures/device.json.njk

    - path: /system/device/usage/status
      response:
        template: fixtures/usage.json.njk

    - path: /modems/status
      response:
        body: { success: true }
        itemsField: data
        items: { set: modems, template: fixtures/modem.json.njk }

    - path: /interfaces/status
      response:
        template: fixtures/interfaces.json.njk

    - path: /failover/status
      response:
        template: fixtures/failover.json.njk
