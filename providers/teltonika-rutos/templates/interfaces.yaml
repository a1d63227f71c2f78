apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: interfaces
  description: The state and traffic of each network interface.
spec:
  provider: teltonika-rutos
  defaultInterval: 10m
  request: { path: /interfaces/status }
  extract:
    items: response.body.data
    metrics:
      - name: teltonika_rutos_interface_up
        help: Whether the interface is up.
        value: default(item.is_up, false)
        labels: &interface { interface: item.id }
      - name: teltonika_rutos_interface_receive_bytes_total
        type: counter
        help: Bytes received since the router started.
        value: item.rx_bytes
        skipIf: default(item.rx_bytes, "N/A") == "N/A"
        labels: *interface
      - name: teltonika_rutos_interface_transmit_bytes_total
        type: counter
        help: Bytes sent since the router started.
        value: item.tx_bytes
        skipIf: default(item.tx_bytes, "N/A") == "N/A"
        labels: *interface
