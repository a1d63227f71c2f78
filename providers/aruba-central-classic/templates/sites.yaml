apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: sites
  description: The sites, and how many devices each has.
spec:
  provider: aruba-central-classic
  # The device lists span all sites, so only jobs of your own fan out over this inventory.
  role: both
  defaultInterval: 1h
  request:
    path: /central/v2/sites
    query: { calculate_total: 'true' }
  extract:
    items: response.body.sites
    inventory:
      key: item.site_id
      fields: { id: item.site_id, name: item.site_name }
    info:
      - name: aruba_site_info
        help: Where a site is.
        labels: { site: item.site_name, city: item.city, country: item.country }
    metrics:
      - name: aruba_site_devices
        help: Devices that are assigned to a site.
        value: item.associated_device_count
        labels: { site: item.site_name }
