apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: uplink-statuses
  description: The WAN uplinks of each appliance.
spec:
  provider: meraki-dashboard
  defaultInterval: 5m
  defaultPriority: high
  forEach:
    template: organizations
    vars: { organizationId: parent.id }
  request:
    path: /organizations/{organizationId}/appliance/uplink/statuses
  extract:
    metrics:
      - name: meraki_appliance_usable_uplinks
        help: Uplinks that carry traffic or are ready to.
        value: item.uplinks.filter(uplink, uplink.status in ["active", "ready"]).size()
        labels: &appliance
          network_id: item.networkId
          serial: item.serial
      - name: meraki_appliance_uplinks
        help: Uplinks in any state.
        value: item.uplinks.size()
        labels: *appliance
      - name: meraki_appliance_last_report_timestamp_seconds
        help: When the appliance last reported to the Meraki cloud.
        value: int(parseTimestamp(item.lastReportedAt))
        skipIf: default(item.lastReportedAt, "") == ""
        labels: *appliance
