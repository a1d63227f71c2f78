apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: rms
spec:
  provider: teltonika-rms
  # To poll `tapyr-sim --provider teltonika-rms` in place of RMS:
  # params: { baseURL: 'http://127.0.0.1:8081/api' }
  secrets:
    token: { env: RMS_TOKEN }
