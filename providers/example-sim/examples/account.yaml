# An Account is one set of credentials for a provider. Secrets are named here, never written.
apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: greenhouses
spec:
  provider: example-sim
  # To reach a simulator that `tapyr-sim` serves, add its address:
  # params: { baseURL: 'http://127.0.0.1:8081/v1' }
  secrets:
    clientId: { env: EXAMPLE_CLIENT_ID }
    clientSecret: { env: EXAMPLE_CLIENT_SECRET }
  # Added to every sample.
  labels: { account: greenhouses }
