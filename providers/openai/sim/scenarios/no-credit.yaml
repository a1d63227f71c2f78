apiVersion: tapyr/v1alpha1
kind: Scenario
metadata:
  name: no-credit
  description: A 429 for which waiting does not help.
spec:
  steps:
    - errors:
        methods: [POST]
        status: 429
        body:
          error:
            message: You exceeded your current quota, please check your plan and billing details.
            type: insufficient_quota
            param: null
            code: insufficient_quota
