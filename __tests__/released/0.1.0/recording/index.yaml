apiVersion: tapyr/v1alpha1
kind: Recording
provider:
  name: yards
  auth: bearer
  basePath: /v1
  limits:
    - name: daily
      kind: quota
      max: 100
      window:
        period: day
      sync:
        remainingHeader: X-Remaining
jobs:
  - name: sites
    pagination:
      type: offset
      offset:
        offsetParam: offset
        limitParam: limit
        pageSize: 2
    itemsField: data
  - name: devices
    parent: sites
    itemsField: ""
  - name: usage
    parent: sites
pages:
  - job: sites
    run: 1
    method: GET
    path: /sites
    vars: {}
    query:
      offset: "0"
      limit: "2"
    status: 200
    headers:
      x-remaining: "90"
    file: sites/1.json
  - job: sites
    run: 1
    method: GET
    path: /sites
    vars: {}
    query:
      offset: "2"
      limit: "2"
    status: 200
    headers:
      x-remaining: "90"
    file: sites/2.json
  - job: devices
    run: 2
    method: GET
    path: /sites/{siteId}/devices
    vars:
      siteId: "7665"
    query: {}
    status: 200
    headers:
      x-remaining: "90"
    file: devices/1.json
  - job: devices
    run: 3
    method: GET
    path: /sites/{siteId}/devices
    vars:
      siteId: "8935"
    query: {}
    status: 200
    headers:
      x-remaining: "90"
    file: devices/2.json
  - job: devices
    run: 4
    method: GET
    path: /sites/{siteId}/devices
    vars:
      siteId: "1251"
    query: {}
    status: 200
    headers:
      x-remaining: "90"
    file: devices/3.json
  - job: usage
    run: 5
    method: GET
    path: /usage
    vars:
      site: "7665"
    query:
      site: "7665"
    status: 200
    headers:
      x-remaining: "90"
    file: usage/1.json
  - job: usage
    run: 6
    method: GET
    path: /usage
    vars:
      site: "8935"
    query:
      site: "8935"
    status: 200
    headers:
      x-remaining: "90"
    file: usage/2.json
  - job: usage
    run: 7
    method: GET
    path: /usage
    vars:
      site: "1251"
    query:
      site: "1251"
    status: 200
    headers:
      x-remaining: "90"
    file: usage/3.json
