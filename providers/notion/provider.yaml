apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: notion
  displayName: Notion API
  description: Users, pages and blocks of one workspace with one data source.
  version: 0.1.0
  docs: https://developers.notion.com/reference
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://api.notion.com/v1" | trimSuffix "/" }}'
  params:
    - { name: baseURL, description: 'Another address for the API, with /v1.' }
  secrets:
    - { name: token, required: true, description: The token of a connection. }
  defaults:
    headers: { Notion-Version: '2025-09-03' }
  auth:
    type: bearer
    bearer: { token: { secret: token } }
  errors:
    rateLimited: { penalize: all }
    retryable: { statuses: [500, 502, 503, 504, 529] }
  pagination:
    type: cursor
    cursor:
      cursor: 'response.body.has_more ? response.body.next_cursor : ""'
      param: start_cursor
      pageSizeParam: page_size
      pageSize: 100
  limits:
    - name: connection
      description: One connection's budget. It depends on the plan, and this is an average of 3 a second.
      kind: quota
      max: 180
      window: { fromFirstRequest: 1m }
      scope: { by: [account] }
      source: { kind: assumed }

    - name: workspace
      description: Shared by all connections of the workspace.
      kind: quota
      max: 3000
      window: { fromFirstRequest: 5m }
      scope: { by: [provider] }
      source: { kind: assumed }
