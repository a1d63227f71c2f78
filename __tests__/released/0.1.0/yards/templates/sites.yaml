apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: sites
spec:
  provider: yards
  request:
    method: GET
    path: /sites
  pagination:
    type: offset
    offset:
      offsetParam: offset
      limitParam: limit
      pageSize: 2
  extract:
    items: response.body.data
    post:
      - name: recorded_sites_pages
        help: How many pages the route answers with.
        value: size(responses)
        labels:
          page_sizes: responses.map(page, string(size(page.body.data))).join("+")
    inventory:
      key: string(default(item.id, "")) + "/" + string(default(item.id, ""))
      fields:
        siteId: string(default(item.id, ""))
        site: string(default(item.id, ""))
