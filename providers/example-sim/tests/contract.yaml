# `tapyr-sim provider lint` runs each job once against the simulator, at a fixed time and seed, and
# compares the samples with expected.prom.
apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: test
spec:
  provider: example-sim
  # The lint puts its simulator's address here.
  params: { baseURL: $SIM_URL }
  # In a contract test these are read from contract.env, never from the environment.
  secrets:
    clientId: { env: EXAMPLE_CLIENT_ID }
    clientSecret: { env: EXAMPLE_CLIENT_SECRET }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sites
spec: { account: test, template: sites }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: devices
spec: { account: test, template: devices }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: sensors
spec: { account: test, template: sensors }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: alerts
spec: { account: test, template: alerts }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: visits
spec: { account: test, template: visits }
