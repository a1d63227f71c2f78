apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: teltonika-rms
  displayName: Teltonika RMS
  description: Routers, companies and tags of Teltonika's Remote Management System.
  version: 0.1.0
  docs: https://developers.rms.teltonika-networks.com/pages/web-api.html
  categories: [network]
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://rms.teltonika-networks.com/api" | trimSuffix "/" }}'
  params:
    - name: baseURL
      description: For the other host, https://api.rms.teltonika-networks.com, or a simulator.
  secrets:
    - name: token
      required: true
      description: A personal access token that may read devices, companies and tags.
  auth:
    type: bearer
    bearer: { token: { secret: token } }
  pagination:
    type: offset
    offset:
      offsetParam: offset
      limitParam: limit
      pageSize: 100
      total: response.body.meta.total
  errors:
    # The wait may be for the month, which no narrower limit covers.
    rateLimited: { penalize: all }
  limits:
    - name: monthly
      description: Per application, as a third party measured it. A month is taken to be 30 days.
      kind: quota
      max: 100000
      window: { fromFirstRequest: 720h }
      scope: { by: [account] }
      sync:
        limitHeader: X-RateLimit-Limit
        remainingHeader: X-RateLimit-Remaining
        resetHeader: X-RateLimit-Reset
      source: { kind: measured, url: 'https://github.com/Kentrow/tapyr' }
    - name: per-second
      description: A cautious pace. Teltonika publishes no figure.
      kind: rate
      rate: 2/s
      burst: 4
      scope: { by: [credential] }
      source: { kind: assumed }
    - name: concurrent
      description: A cautious bound. Teltonika publishes no figure.
      kind: concurrency
      max: 2
      scope: { by: [credential] }
      source: { kind: assumed }
