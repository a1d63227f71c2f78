apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: acme
spec:
  provider: google-drive
  secrets:
    token: { env: DRIVE_TOKEN }
