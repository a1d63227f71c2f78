apiVersion: tapyr/v1alpha1
kind: Simulation
metadata: { name: bench }
spec:
  inventory:
    sets:
      - { name: sites, count: 1 }
      - { name: devices, parent: sites, count: 100 }
  auth:
    accept: { bearer: [sim-api-key] }
  headers:
    X-RateLimit-Remaining: limit:daily.remaining
  routes:
    - path: /sites/{site}/devices
      pagination: link_header
      response:
        items:
          set: devices
          template: fixtures/device.json.njk
          under: { set: sites, var: site }
