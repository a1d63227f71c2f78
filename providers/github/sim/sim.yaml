apiVersion: tapyr/v1alpha1
kind: Simulation
metadata:
  name: github
spec:
  portOffset: 5
  inventory:
    sets:
      - { name: repositories, count: 250 }
      # Every third issue is a pull request: GitHub numbers and lists the two together.
      - { name: issues, parent: repositories, count: 45 }
      - { name: runs, parent: repositories, count: 12 }
      - { name: runners, count: 6 }
  auth:
    accept: { bearer: [sim-api-key] }
    # Octokit sends "Authorization: token <key>".
    schemes: [Bearer, token]
  etag: true

  limits:
    core:
      headers:
        X-RateLimit-Limit: limit:core.max
        X-RateLimit-Remaining: limit:core.remaining
        X-RateLimit-Used: limit:core.used
        X-RateLimit-Reset: limit:core.resetEpoch
        X-RateLimit-Resource: core
      freeNotModified: true
      refusal: &primary-refusal
        retryAfter: none
        body:
          message: API rate limit exceeded for user ID 1001.
          documentation_url: &limits-page https://docs.github.com/en/rest/using-the-rest-api/rate-limits-for-the-rest-api
          status: '{status}'
    search:
      headers:
        X-RateLimit-Limit: limit:search.max
        X-RateLimit-Remaining: limit:search.remaining
        X-RateLimit-Used: limit:search.used
        X-RateLimit-Reset: limit:search.resetEpoch
        X-RateLimit-Resource: search
      freeNotModified: true
      refusal: *primary-refusal

  errors:
    # Octokit knows a secondary limit by the words "secondary rate".
    rateLimited:
      body:
        message: You have exceeded a secondary rate limit. Wait before you try again.
        documentation_url: *limits-page
        status: '{status}'
    authFailed:
      body:
        message: Bad credentials
        documentation_url: &rest-page https://docs.github.com/rest
        status: '{status}'
    authMissing:
      body: { message: Requires authentication, documentation_url: *rest-page, status: '{status}' }
    notFound:
      body: { message: Not Found, documentation_url: *rest-page, status: '{status}' }
    badRequest: &with-message
      body: { message: '{message}', documentation_url: *rest-page, status: '{status}' }
    injected: *with-message

  paging:
    defaultSize: 30
    maxSize: 100
    link: { by: page, relations: [prev, next, last, first] }

  # Beside `items`, a template checks the request and gives the envelope. `itemsField: ''` is a bare list.
  routes:
    - path: /rate_limit
      etag: false
      response: { template: fixtures/get-rate-limit.json.njk }

    - path: /user
      response: { template: fixtures/get-user.json.njk }

    - path: /orgs/{org}
      response: { template: fixtures/get-organization.json.njk }

    - path: /orgs/{org}/repos
      pagination: link_header
      response:
        template: fixtures/list-repositories.json.njk
        itemsField: ''
        items: { set: repositories, template: fixtures/repository.json.njk, reverse: true }

    - path: /orgs/{org}/actions/runners
      pagination: link_header
      paging: &counted { envelope: { total_count: total } }
      response:
        template: fixtures/list-runners.json.njk
        itemsField: runners
        items: { set: runners, template: fixtures/runner.json.njk }

    - path: /repos/{owner}/{repo}
      response: { template: fixtures/get-repository.json.njk }

    - path: /repos/{owner}/{repo}/issues
      pagination: link_header
      response:
        template: fixtures/list-issues.json.njk
        itemsField: ''
        items:
          set: issues
          template: fixtures/issue.json.njk
          reverse: true
          under: &named-repository
            set: repositories
            var: repo
            id: '{% from "fixtures/shared.njk" import nameOf %}{{ nameOf(item) }}'
          filter: '{% from "fixtures/issues.njk" import hasAskedState %}{{ hasAskedState(item) }}'

    - method: POST
      path: /repos/{owner}/{repo}/issues
      response: { status: 201, template: fixtures/create-issue.json.njk }

    - path: /repos/{owner}/{repo}/issues/{issue_number}
      response: { template: fixtures/get-issue.json.njk }

    - path: /repos/{owner}/{repo}/pulls
      pagination: link_header
      response:
        template: fixtures/list-issues.json.njk
        itemsField: ''
        items:
          set: issues
          template: fixtures/pull.json.njk
          reverse: true
          under: *named-repository
          filter: |
            {% from "fixtures/issues.njk" import hasAskedState, isPull %}
            {{ isPull(item) == "true" and hasAskedState(item) }}

    - path: /repos/{owner}/{repo}/pulls/{pull_number}
      response: { template: fixtures/get-pull.json.njk }

    - path: /repos/{owner}/{repo}/actions/runs
      pagination: link_header
      paging: *counted
      response:
        template: fixtures/list-runs.json.njk
        itemsField: workflow_runs
        items:
          set: runs
          template: fixtures/run.json.njk
          reverse: true
          under: *named-repository
          filter: |
            {% from "fixtures/shared.njk" import conclusionOf %}
            {{ not query.status or query.status in ["completed", conclusionOf(item)] }}

    - path: /search/repositories
      pagination: link_header
      paging: *counted
      response:
        template: fixtures/search-repositories.json.njk
        itemsField: items
        items:
          set: repositories
          template: fixtures/repository.json.njk
          filter: '{% include "fixtures/matches-search.njk" %}'
