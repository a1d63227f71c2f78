apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: devices
spec:
  provider: yards
  request:
    method: GET
    path: /sites/{siteId}/devices
  extract:
    items: response.body
    post:
      - name: recorded_devices_pages
        help: How many pages the route answers with.
        value: size(responses)
        labels:
          siteId: vars.siteId
          page_sizes: responses.map(page, string(size(page.body))).join("+")
  forEach:
    template: sites
    vars:
      siteId: parent.siteId
