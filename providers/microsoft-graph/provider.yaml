apiVersion: tapyr/v1alpha1
kind: Provider
metadata:
  name: microsoft-graph
  displayName: Microsoft Graph
  description: The users of one tenant, and the signed-in user's mail.
  version: 0.1.0
  docs: https://learn.microsoft.com/graph/api/overview
  validation:
    status: simulator
spec:
  baseURL: '{{ .params.baseURL | default "https://graph.microsoft.com/v1.0" | trimSuffix "/" }}'
  params:
    - { name: baseURL, description: 'Another address for the API, with /v1.0.' }
  secrets:
    - { name: token, required: true, description: An access token. }
  auth:
    type: bearer
    bearer: { token: { secret: token } }
  pagination:
    type: cursor
    cursor:
      cursor: >-
        "@odata.nextLink" in response.body
        ? response.body["@odata.nextLink"].split("skiptoken=")[1].split("&")[0]
        : ""
      param: $skiptoken
      pageSizeParam: $top
      pageSize: 100
  limits:
    - name: mailbox
      description: Outlook's requests, for one app and one mailbox.
      kind: quota
      max: 10000
      window: { fromFirstRequest: 10m }
      scope: { by: [account] }
      appliesTo: &mail { endpoints: [/me/messages/**] }
      countsRefused: true
      source: { kind: assumed }

    - name: mailbox-concurrency
      kind: concurrency
      max: 4
      scope: { by: [account] }
      appliesTo: *mail
      source: { kind: assumed }

    - name: directory
      description: Resource units of one app in a small tenant. A list costs 2.
      kind: quota
      max: 3500
      window: { fromFirstRequest: 10s }
      scope: { by: [account] }
      appliesTo: { endpoints: [/me, /users/**] }
      costs:
        - { endpoints: [/users], cost: 2 }
      countsRefused: true
      source: { kind: assumed }
