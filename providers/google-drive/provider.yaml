apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: google-drive
  displayName: Google Drive API
  description: The metadata of one user's files.
  version: 0.1.0
  docs: https://developers.google.com/workspace/drive/api/reference/rest/v3
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://www.googleapis.com/drive/v3" | trimSuffix "/" }}'
  params:
    - { name: baseURL, description: 'Another address for the API, with /drive/v3.' }
  secrets:
    - { name: token, required: true, description: An access token. }
  auth:
    type: bearer
    bearer: { token: { secret: token } }
  errors:
    rateLimited: { statuses: [403, 429], defaultPenalty: 15s, penalize: all }
  pagination:
    type: cursor
    cursor:
      cursor: default(response.body.nextPageToken, "")
      param: pageToken
      pageSizeParam: pageSize
      pageSize: 100
  limits:
    - name: user
      description: Quota units of one user in one project. The cost of each method is assumed.
      kind: quota
      max: 325000
      window: { period: minute }
      scope: { by: [account] }
      costs: &units
        - { endpoints: [/files], methods: [GET], cost: 100 }
        - { methods: [POST, PATCH, DELETE], cost: 50 }
        - { methods: [GET], cost: 5 }
      source: &published
        kind: vendor-docs
        url: https://developers.google.com/workspace/drive/api/guides/limits

    - name: project
      description: Quota units of all users of a project that was made in May 2026 or later.
      kind: quota
      max: 1000000
      window: { period: minute }
      scope: { by: [provider] }
      costs: *units
      source: *published
