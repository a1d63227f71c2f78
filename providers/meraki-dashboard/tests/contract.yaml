apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: meraki
spec:
  provider: meraki-dashboard
  # The first organization of seed 42. One keeps expected.prom short enough to review.
  params: { baseURL: $SIM_URL, organizationId: '1122522' }
  secrets:
    apiKey: { env: MERAKI_API_KEY }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: organizations
spec: { account: meraki, template: organizations }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: networks
spec: { account: meraki, template: networks }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: devices
spec: { account: meraki, template: devices }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: device-availabilities
spec: { account: meraki, template: device-availabilities }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: uplink-statuses
spec: { account: meraki, template: uplink-statuses }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: wireless-clients
spec: { account: meraki, template: wireless-clients }
