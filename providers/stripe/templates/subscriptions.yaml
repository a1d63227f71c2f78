apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: subscriptions
  description: The subscriptions that have not been canceled, which other jobs fan out over.
spec:
  provider: stripe
  role: both
  defaultInterval: 15m
  request: { path: /subscriptions }
  extract:
    items: response.body.data
    inventory:
      key: item.id
      fields: { id: item.id, status: item.status }
    metrics:
      - name: stripe_subscription_price_cents
        help: The price of the subscription's first item, in the currency's minor unit.
        value: item.items.data[0].price.unit_amount
        labels: { subscription: item.id, currency: item.currency, status: item.status }
