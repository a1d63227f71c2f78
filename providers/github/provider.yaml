apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: github
  displayName: GitHub REST API
  description: Repositories, issues, pull requests and Actions of one organization.
  version: 0.1.0
  docs: https://docs.github.com/rest
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://api.github.com" | trimSuffix "/" }}'
  params:
    - { name: baseURL, description: Another address for the API. }
    - { name: org, required: true, description: The login of the organization. }
  secrets:
    - { name: token, required: true, description: A personal access token. }
  defaults:
    headers:
      Accept: application/vnd.github+json
      User-Agent: tapyr-sim
  auth:
    type: bearer
    bearer: { token: { secret: token } }
  errors:
    # A secondary limit may name no wait, and Octokit then takes a minute.
    rateLimited: { statuses: [403, 429], defaultPenalty: 1m, penalize: all }
  pagination:
    type: link_header
    linkHeader: { pageSizeParam: per_page, pageSize: 100 }
  limits:
    - name: core
      description: The primary limit of a user.
      kind: quota
      max: 5000
      window: { fromFirstRequest: 1h }
      scope: { by: [account] }
      appliesTo: { exceptEndpoints: [/search/**] }
      costs:
        - { endpoints: [/rate_limit], cost: 0 }
      sync: &limit-headers
        limitHeader: X-RateLimit-Limit
        remainingHeader: X-RateLimit-Remaining
        resetHeader: X-RateLimit-Reset
      source: &published
        kind: vendor-docs
        url: https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api

    - name: search
      description: The primary limit of searches, which spend nothing of core.
      kind: quota
      max: 30
      window: { fromFirstRequest: 1m }
      scope: { by: [account] }
      appliesTo: { endpoints: [/search/**] }
      sync: *limit-headers
      source: { kind: vendor-docs, url: https://docs.github.com/en/rest/search/search }

    - name: secondary-points
      description: Points for each endpoint. A read costs 1 and a write 5.
      kind: quota
      max: 900
      window: { fromFirstRequest: 1m }
      scope: { by: [account, endpoint] }
      costs:
        - { methods: [POST, PUT, PATCH, DELETE], cost: 5 }
      source: *published

    - name: secondary-concurrency
      kind: concurrency
      max: 100
      scope: { by: [account] }
      source: *published

    - name: secondary-content-minute
      description: Requests that create content.
      kind: quota
      max: 80
      window: { fromFirstRequest: 1m }
      scope: { by: [account] }
      appliesTo: { methods: [POST] }
      source: *published

    - name: secondary-content-hour
      description: Requests that create content.
      kind: quota
      max: 500
      window: { fromFirstRequest: 1h }
      scope: { by: [account] }
      appliesTo: { methods: [POST] }
      source: *published
