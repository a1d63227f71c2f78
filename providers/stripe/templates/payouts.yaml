apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: payouts
  description: The account's payouts.
spec:
  provider: stripe
  defaultInterval: 1h
  request: { path: /payouts }
  extract:
    items: response.body.data
    metrics:
      - name: stripe_payout_cents
        help: The amount of a payout, in the currency's minor unit.
        value: item.amount
        labels: { payout: item.id, currency: item.currency, status: item.status }
