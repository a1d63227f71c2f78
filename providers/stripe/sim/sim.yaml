apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: stripe
spec:
  basePath: /v1
  portOffset: 7
  inventory:
    sets:
      # Each charge has a payment intent.
      - { name: charges, count: 250 }
      - { name: customers, count: 40 }
      # Each subscription has three invoices.
      - { name: subscriptions, parent: customers, count: 1 }
      - { name: payouts, count: 12 }
  auth:
    accept: { bearer: [sim-api-key] }
  headers:
    Request-Id: req_simulated

  limits:
    global-rate:
      refusal: { headers: { Stripe-Rate-Limited-Reason: global-rate } }
    endpoint-rate:
      refusal: { headers: { Stripe-Rate-Limited-Reason: endpoint-rate } }
    global-concurrency:
      refusal: { headers: { Stripe-Rate-Limited-Reason: global-concurrency } }

  # Whatever the status, stripe-node takes an answer without an "error" key for a success.
  errors:
    rateLimited:
      retryAfter: none
      body:
        error:
          type: invalid_request_error
          code: rate_limit
          message: Request rate limit exceeded.
          doc_url: https://docs.stripe.com/rate-limits
    authFailed:
      body:
        error: { type: invalid_request_error, message: 'Invalid API Key provided: ********' }
    authMissing:
      body:
        error: { type: invalid_request_error, message: You did not provide an API key. }
    notFound:
      body:
        error:
          type: invalid_request_error
          message: 'Unrecognized request URL ({method}: {path}).'
    badRequest:
      body:
        error: { type: invalid_request_error, message: '{message}', param: '{param}' }
    badCursor:
      body:
        error:
          type: invalid_request_error
          code: resource_missing
          message: 'No such object: {message}'
          param: '{param}'
    injected:
      body:
        error: { type: api_error, message: '{message}' }

  paging:
    defaultSize: 10
    maxSize: 100
    cursorField: id
    beforeParam: ending_before
    cursorHeader: false
    envelope: { has_more: hasMore }

  routes:
    - path: /charges
      pagination: cursor
      response:
        body: { object: list, url: /v1/charges }
        itemsField: data
        items:
          set: charges
          template: fixtures/charge.json.njk
          reverse: true
          filter: &payment-filter '{% from "fixtures/payments.njk" import isAskedFor %}{{ isAskedFor() }}'
    - path: /charges/{id}
      response: { template: fixtures/get-charge.json.njk }

    - path: /payment_intents
      pagination: cursor
      response:
        body: { object: list, url: /v1/payment_intents }
        itemsField: data
        items:
          set: charges
          template: fixtures/payment-intent.json.njk
          reverse: true
          filter: *payment-filter
    - path: /payment_intents/{id}
      response: { template: fixtures/get-payment-intent.json.njk }

    - path: /customers
      pagination: cursor
      response:
        body: { object: list, url: /v1/customers }
        itemsField: data
        items:
          set: customers
          template: fixtures/customer.json.njk
          reverse: true
          filter: |
            {% from "fixtures/shared.njk" import emailOf %}
            {{ not query.email or query.email == emailOf(item) }}
    - path: /customers/{id}
      response: { template: fixtures/get-customer.json.njk }
    - method: POST
      path: /customers
      response: { template: fixtures/create-customer.json.njk }

    - path: /subscriptions
      pagination: cursor
      response: { template: fixtures/list-subscriptions.json.njk, itemsField: data }
    - path: /subscriptions/{id}
      response: { template: fixtures/get-subscription.json.njk }

    - path: /invoices
      pagination: cursor
      response: { template: fixtures/list-invoices.json.njk, itemsField: data }
    - path: /invoices/{id}
      response: { template: fixtures/get-invoice.json.njk }

    - path: /payouts
      pagination: cursor
      response:
        body: { object: list, url: /v1/payouts }
        itemsField: data
        items: { set: payouts, template: fixtures/payout.json.njk, reverse: true }
    - path: /payouts/{id}
      response: { template: fixtures/get-payout.json.njk }
