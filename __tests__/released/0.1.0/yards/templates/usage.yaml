apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: usage
spec:
  provider: yards
  request:
    method: GET
    path: /usage
    query:
      site:
        expr: vars.site
  extract:
    post:
      - name: recorded_usage_pages
        help: How many pages the route answers with.
        value: size(responses)
        labels:
          site: vars.site
  forEach:
    template: sites
    vars:
      site: parent.site
