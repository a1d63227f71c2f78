apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: charges
  description: The charges that failed or are disputed.
spec:
  provider: stripe
  defaultInterval: 30m
  request: { path: /charges }
  estimate: { pagesPerRun: 3 }
  extract:
    items: response.body.data
    metrics:
      - name: stripe_disputed_charge_cents
        help: The amount of a disputed charge, in the currency's minor unit.
        skipIf: '!item.disputed'
        value: item.amount
        labels: { charge: item.id, currency: item.currency }
      - name: stripe_failed_charge_cents
        help: The amount of a failed charge, in the currency's minor unit.
        skipIf: item.status != "failed"
        value: item.amount
        labels: { charge: item.id, currency: item.currency, code: item.failure_code }
