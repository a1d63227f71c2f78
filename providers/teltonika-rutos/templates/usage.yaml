apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: usage
  description: Uptime, load, memory and flash.
spec:
  provider: teltonika-rutos
  defaultInterval: 10m
  request: { path: /system/device/usage/status }
  extract:
    items: '[response.body.data]'
    metrics:
      - name: teltonika_rutos_uptime_seconds
        help: Time since the router started.
        value: item.uptime_seconds
      - name: teltonika_rutos_load5
        help: The load average over five minutes.
        value: item.load.min5
      # RutOS gives sizes in megabytes.
      - name: teltonika_rutos_memory_size_bytes
        help: All memory.
        value: toFloat(item.memory.ram_total) * 1e6
      - name: teltonika_rutos_memory_used_bytes
        help: Memory in use.
        value: int(toFloat(item.memory.ram_used) * 1e6 + 0.5)
      - name: teltonika_rutos_flash_size_bytes
        help: All writable flash.
        value: toFloat(item.memory.flash_total) * 1e6
      - name: teltonika_rutos_flash_used_bytes
        help: Flash in use.
        value: int(toFloat(item.memory.flash_used) * 1e6 + 0.5)
