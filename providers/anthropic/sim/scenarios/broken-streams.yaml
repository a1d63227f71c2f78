apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: broken-streams
  description: Streams that end early, fail, pause, or arrive in pieces.
spec:
  steps:
    - breakStream: { kind: earlyEnd, afterEvents: 8, ratio: 0.15 }
    - breakStream: { kind: errorEvent, afterEvents: 8, ratio: 0.15 }
    - breakStream: { kind: stall, afterEvents: 8, duration: 45s, ratio: 0.15 }
    - breakStream: { kind: split, ratio: 0.3 }
