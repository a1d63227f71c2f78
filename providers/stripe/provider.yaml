apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: stripe
  displayName: Stripe API
  description: Charges, customers, subscriptions, invoices and payouts of one account.
  version: 0.1.0
  docs: https://docs.stripe.com/api
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://api.stripe.com/v1" | trimSuffix "/" }}'
  params:
    - { name: baseURL, description: 'Another address for the API, with /v1.' }
  secrets:
    - { name: apiKey, required: true, description: A secret or restricted key. }
  auth:
    type: bearer
    bearer: { token: { secret: apiKey } }
  errors:
    rateLimited: { penalize: all }
  pagination:
    type: cursor
    cursor:
      cursor: 'response.body.has_more ? response.body.data[size(response.body.data) - 1].id : ""'
      param: starting_after
      pageSizeParam: limit
      pageSize: 100
  limits:
    - name: global-rate
      description: All requests of a live account. A sandbox has 25 a second.
      kind: rate
      rate: 100/s
      scope: { by: [account] }
      source: &published { kind: vendor-docs, url: https://docs.stripe.com/rate-limits }

    - name: endpoint-rate
      description: One operation, whatever the id of the object.
      kind: rate
      rate: 25/s
      scope: { by: [account, endpoint] }
      source: *published

    - name: global-concurrency
      description: Stripe has such a limit, and publishes no figure.
      kind: concurrency
      max: 100
      scope: { by: [account] }
      source: { kind: assumed }
