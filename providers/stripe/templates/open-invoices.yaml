apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: open-invoices
  description: The unpaid invoices of each subscription that is past due.
spec:
  provider: stripe
  defaultInterval: 5m
  forEach:
    template: subscriptions
    filter: parent.status == "past_due"
    vars: { subscription: parent.id }
  request:
    path: /invoices
    query: { status: open, subscription: { expr: vars.subscription } }
  extract:
    items: response.body.data
    metrics:
      - name: stripe_invoice_remaining_cents
        help: What is left to pay, in the currency's minor unit.
        value: item.amount_remaining
        labels: { invoice: item.id, subscription: vars.subscription, currency: item.currency }
