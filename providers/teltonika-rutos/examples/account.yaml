apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: routers
spec:
  provider: teltonika-rutos
  # Sends every target to an in-process simulator. For `tapyr-sim --provider teltonika-rutos`,
  # write http://127.0.0.1:8081/api. For real routers, remove it, so that each host is used.
  params: { baseURL: 'http://teltonika-rutos.test/api' }
  # A router's certificate is self-signed, so name the file that holds it:
  # tls: { caFile: routers.pem }
  secrets:
    password: { env: RUTOS_PASSWORD }
  targets:
    - name: depot
      params: { host: depot.example.test }
      labels: { router: depot }
      secrets:
        username: { env: RUTOS_DEPOT_USERNAME }
    - name: kiosk
      params: { host: kiosk.example.test }
      labels: { router: kiosk }
      secrets:
        username: { env: RUTOS_KIOSK_USERNAME }
