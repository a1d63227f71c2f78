apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: overloaded
  description: Overload, as a 529 and as an event inside a 200.
spec:
  steps:
    - errors: { routes: [/v1/messages], status: 529, ratio: 0.3 }
    - breakStream: { kind: errorEvent, afterEvents: 8, ratio: 0.3 }
