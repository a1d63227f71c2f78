# A JobTemplate tells the collector what to request, and how to turn the answer into samples.
# This is the top of a fan-out with three levels: sites, their devices, and their sensors.
apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: sites
  description: The greenhouses.
spec:
  provider: example-sim
  # It yields metrics, and an inventory for other jobs to fan out over.
  role: both
  defaultInterval: 1h
  request: { path: /sites }
  # Pages in this package are tiny, so that every list has more than one.
  pagination:
    type: page
    page: { pageParam: page, sizeParam: per_page, pageSize: 2, total: response.body.total }
  # From here on, values are CEL expressions. `item` is each element of `items` in turn.
  extract:
    items: response.body.data
    # What a child job sees of each site, as `parent`.
    inventory:
      key: item.id
      fields: { id: item.id }
    # A series with the value 1, whose labels carry the facts.
    info:
      - name: example_site_info
        help: The name and the crop of a site.
        labels: { site: item.id, name: item.name, crop: item.crop }
    metrics:
      - name: example_site_devices
        help: Devices installed at a site.
        value: item.device_count
        labels: { site: item.id }
