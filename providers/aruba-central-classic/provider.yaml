apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: aruba-central-classic
  version: 1.0.0
  displayName: Aruba Central (classic)
  description: Access points, switches, gateways and sites, from the classic Aruba Central API.
  docs: https://developer.arubanetworks.com/hpe-aruba-networking-central/docs/usage-and-rate-limits
  categories: [network, wireless]
  validation:
    status: simulator
    notes: Written from published material, and not checked against the live service.
spec:
  baseURL: '{{ .params.baseURL | default "https://app1-apigw.central.arubanetworks.com" | trimSuffix "/" }}'
  params:
    - name: baseURL
      description: The API gateway of your cluster, such as https://eu-apigw.central.arubanetworks.com.
  secrets:
    - { name: clientId, required: true, description: The API application's client id. }
    - { name: clientSecret, required: true, description: The API application's client secret. }
    - name: refreshToken
      required: true
      description: A refresh token from the web UI. It works once, since each refresh replaces it.
    - name: accessToken
      description: A current access token. Recording needs one, as it never spends the refresh token.

  auth:
    type: plugin
    plugin:
      name: aruba_central_classic
      config:
        clientId: { secret: clientId }
        clientSecret: { secret: clientSecret }
        refreshToken: { secret: refreshToken }
        accessToken: { secret: accessToken }

  errors:
    # A refusal names no wait. Two seconds is what the vendor's SDK waits.
    rateLimited: { statuses: [429], defaultPenalty: 2s, penalize: all }

  # The largest page, because every page costs one request of the day's quota.
  pagination:
    type: offset
    offset: { offsetParam: offset, limitParam: limit, pageSize: 1000, total: response.body.total }

  limits:
    - name: per-second
      kind: rate
      rate: 7/s
      burst: 7
      scope: { by: [account] }
      source:
        kind: vendor-docs
        url: https://developer.arubanetworks.com/hpe-aruba-networking-central/docs/usage-and-rate-limits
    - name: daily
      kind: quota
      description: At least 5,000, and more with many licensed devices, so a client reads it from the header.
      max: auto
      initialMax: 5000
      window: { period: day, resetAt: '00:00', timezone: UTC }
      scope: { by: [account] }
      sync: { limitHeader: X-RateLimit-Limit-day, remainingHeader: X-RateLimit-Remaining-day }
      source:
        kind: vendor-docs
        url: https://developer.arubanetworks.com/hpe-aruba-networking-central/docs/usage-and-rate-limits
