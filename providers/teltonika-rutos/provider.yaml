apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: teltonika-rutos
  displayName: Teltonika RutOS
  description: The API that runs on a Teltonika router, from firmware 07.06.
  version: 0.1.0
  docs: https://developers.teltonika-networks.com/
  categories: [network]
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default (printf "https://%s/api" .params.host) | trimSuffix "/" }}'
  params:
    - name: host
      description: The router's name or address, with a port if it is not 443. Set it on each target.
    - name: baseURL
      description: The whole URL of the API, in place of host.
  secrets:
    - { name: username, required: true }
    - { name: password, required: true }
  auth:
    type: session_login
    sessionLogin:
      request:
        path: /login
        body:
          username: { secret: username }
          password: { secret: password }
      token: response.body.data.token
      expiresIn: duration(string(response.body.data.expires) + "s")
      apply: { header: Authorization, format: 'Bearer {token}' }
      perTarget: true
      # A session that nobody ends stays in the router's memory.
      logout: { path: /logout }
  errors:
    # No header says which limit refused.
    rateLimited: { penalize: all }
  limits:
    - name: per-second
      description: A pace that spares the router's processor. No limit is documented.
      kind: rate
      rate: 2/s
      burst: 2
      scope: { by: [account, target] }
      source: { kind: assumed }
    - name: concurrent
      description: A cautious bound. No limit is documented.
      kind: concurrency
      max: 2
      scope: { by: [account, target] }
      source: { kind: assumed }
