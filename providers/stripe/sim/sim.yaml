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
    objectNotFound:
      body:
        error:
          {
            type: invalid_request_error,
            code: resource_missing,
            message: 'No such object: {path}',
            param: id,
          }
    idempotencyMismatch:
      body:
        error: { type: idempotency_error, message: '{message}' }
    idempotencyInFlight:
      body:
        error: { type: invalid_request_error, code: idempotency_key_in_use, message: '{message}' }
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

  idempotency: true

  resources:
    - path: /payment_intents
      idPrefix: pi_
      order: newestFirst
      timestamps: &created { created: created, format: unix }
      filters: { customer: { field: customer } }
      standardRoutes: false
      from:
        items: { set: charges, template: fixtures/payment-intent.json.njk, reverse: true }

    - path: /customers
      idPrefix: cus_
      order: newestFirst
      timestamps: *created
      filters: { email: { field: email } }
      standardRoutes: false
      from:
        items: { set: customers, template: fixtures/customer.json.njk, reverse: true }

    - path: /subscriptions
      idPrefix: sub_
      order: newestFirst
      timestamps: *created
      filters: { customer: { field: customer } }
      standardRoutes: false
      from:
        items: { set: subscriptions, template: fixtures/subscription.json.njk, reverse: true }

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
          filter: '{% from "fixtures/payments.njk" import isAskedFor %}{{ isAskedFor() }}'
    - path: /charges/{id}
      response: { template: fixtures/get-charge.json.njk }

    - path: /payment_intents
      pagination: cursor
      resource: { path: /payment_intents, action: list }
      response: { template: fixtures/list-payment-intents.json.njk, itemsField: data }
    - path: /payment_intents/{id}
      resource: { path: /payment_intents, action: read }
      response: { template: fixtures/get-payment-intent.json.njk }
    - method: POST
      path: /payment_intents
      resource: { path: /payment_intents, action: create }
      response: { template: fixtures/write-payment-intent.json.njk }
    - method: POST
      path: /payment_intents/{id}
      resource: { path: /payment_intents, action: update, mergesObjects: false }
      response: { template: fixtures/write-payment-intent.json.njk }
    - method: POST
      path: /payment_intents/{id}/confirm
      resource: { path: /payment_intents, action: update, mergesObjects: false }
      response: { template: fixtures/write-payment-intent.json.njk }
    - method: POST
      path: /payment_intents/{id}/capture
      resource: { path: /payment_intents, action: update }
      response: { template: fixtures/capture-payment-intent.json.njk }
    - method: POST
      path: /payment_intents/{id}/cancel
      resource: { path: /payment_intents, action: update }
      response: { template: fixtures/cancel-payment-intent.json.njk }

    - path: /customers
      pagination: cursor
      resource: { path: /customers, action: list }
      response: { body: { object: list, url: /v1/customers }, itemsField: data }
    - path: /customers/{id}
      resource:
        {
          path: /customers,
          action: read,
          deletedBody: { id: '{key}', object: customer, deleted: true },
        }
      response: { template: fixtures/get-customer.json.njk }
    - method: POST
      path: /customers
      resource: { path: /customers, action: create }
      response: { template: fixtures/write-customer.json.njk }
    - method: POST
      path: /customers/{id}
      resource: { path: /customers, action: update, mergesObjects: false }
      response: { template: fixtures/write-customer.json.njk }
    - method: DELETE
      path: /customers/{id}
      resource: { path: /customers, action: delete }
      response: { template: fixtures/delete-customer.json.njk }

    - path: /subscriptions
      pagination: cursor
      resource: { path: /subscriptions, action: list }
      response: { template: fixtures/list-subscriptions.json.njk, itemsField: data }
    - path: /subscriptions/{id}
      resource: { path: /subscriptions, action: read }
      response: { template: fixtures/get-subscription.json.njk }
    - method: POST
      path: /subscriptions
      resource: { path: /subscriptions, action: create }
      response: { template: fixtures/write-subscription.json.njk }
    - method: POST
      path: /subscriptions/{id}
      resource: { path: /subscriptions, action: update, mergesObjects: false }
      response: { template: fixtures/write-subscription.json.njk }
    - method: DELETE
      path: /subscriptions/{id}
      resource: { path: /subscriptions, action: update }
      response: { template: fixtures/cancel-subscription.json.njk }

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
