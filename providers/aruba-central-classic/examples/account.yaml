apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: central
spec:
  provider: aruba-central-classic
  # Set the API gateway of your cluster, or the address of a running simulator:
  # params: { baseURL: 'http://127.0.0.1:8081' }
  secrets:
    clientId: { env: ARUBA_CLIENT_ID }
    clientSecret: { env: ARUBA_CLIENT_SECRET }
    refreshToken: { env: ARUBA_REFRESH_TOKEN }
    # Recording never spends the refresh token, so it needs this one.
    accessToken: { env: ARUBA_ACCESS_TOKEN }
  labels: { account: central }
