apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: yards
  version: 0.1.0
spec:
  baseURL: '{{ .params.baseURL | default "https://yards.test/v1" }}'
  secrets:
    - name: apiKey
      required: true
  auth:
    type: bearer
    bearer:
      token:
        secret: apiKey
  limits:
    - name: daily
      kind: quota
      max: 100
      window:
        period: day
      sync:
        remainingHeader: X-Remaining
