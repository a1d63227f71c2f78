apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: meraki
spec:
  provider: meraki-dashboard
  # To poll `tapyr-sim --provider meraki-dashboard` in place of Meraki:
  # params: { baseURL: 'http://127.0.0.1:8081/api/v1' }
  secrets:
    apiKey: { env: MERAKI_API_KEY }
