apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: test
spec:
  provider: aruba-central-classic
  params: { baseURL: $SIM_URL }
  secrets:
    clientId: { env: ARUBA_CLIENT_ID }
    clientSecret: { env: ARUBA_CLIENT_SECRET }
    refreshToken: { env: ARUBA_REFRESH_TOKEN }
    # Recording never spends the refresh token, so it needs this one.
    accessToken: { env: ARUBA_ACCESS_TOKEN }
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
  name: aps
spec: { account: test, template: aps }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: switches
spec: { account: test, template: switches }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: gateways
spec: { account: test, template: gateways }
