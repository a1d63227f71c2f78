apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: failover
  description: Which WAN interfaces pass their reachability checks.
spec:
  provider: teltonika-rutos
  defaultInterval: 10m
  defaultPriority: high
  request: { path: /failover/status }
  extract:
    # The answer is an object with a key for each interface.
    items: 'response.body.data.map(id, {"id": id, "state": response.body.data[id]})'
    filter: item.state.status != "notracking"
    metrics:
      - name: teltonika_rutos_failover_online
        help: Whether the interface reaches its tracked addresses.
        value: item.state.status == "online"
        labels: &interface { interface: item.id }
      - name: teltonika_rutos_failover_latency_seconds
        help: The round trip to the first tracked address.
        value: toFloat(item.state.track_ip[0].latency) / 1000.0
        skipIf: default(item.state.track_ip[0].status, "down") != "up"
        labels: *interface
