apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: companies
  description: The devices and credits of each company.
spec:
  provider: teltonika-rms
  defaultInterval: 1h
  request: { path: /companies }
  extract:
    items: response.body.data
    metrics:
      - name: teltonika_rms_company_devices
        help: Devices that the company has, pending ones included.
        value: item.devices_count
        labels: &company { company_id: item.id, company: item.name }
      - name: teltonika_rms_company_credits
        help: Management credits that the company has left.
        value: item.credits_left
        labels: *company
