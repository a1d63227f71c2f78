apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: modems
  description: The connection and signal of each modem.
spec:
  provider: teltonika-rutos
  defaultInterval: 5m
  defaultPriority: high
  request: { path: /modems/status }
  extract:
    items: response.body.data
    info:
      - name: teltonika_rutos_modem_info
        help: A modem, and the network that it is on.
        labels:
          modem: item.id
          model: item.model
          operator: default(item.operator, "N/A")
          connection_type: default(item.conntype, "N/A")
    metrics:
      - name: teltonika_rutos_modem_connected
        help: Whether the modem has a data connection.
        value: item.data_conn_state == "Connected"
        labels: &modem { modem: item.id }
      # A reading that the modem lacks is the text "N/A".
      - name: teltonika_rutos_modem_rssi_dbm
        help: Received signal strength.
        value: item.rssi
        skipIf: default(item.rssi, "N/A") == "N/A"
        labels: *modem
      - name: teltonika_rutos_modem_rsrp_dbm
        help: Power of the reference signal.
        value: item.rsrp
        skipIf: default(item.rsrp, "N/A") == "N/A"
        labels: *modem
      - name: teltonika_rutos_modem_sinr_decibels
        help: Signal over interference and noise.
        value: item.sinr
        skipIf: default(item.sinr, "N/A") == "N/A"
        labels: *modem
      - name: teltonika_rutos_modem_temperature_celsius
        help: The modem's temperature.
        value: item.temperature
        skipIf: default(item.temperature, "N/A") == "N/A"
        labels: *modem
