apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: users
  description: The people who have not turned on two-factor authentication.
spec:
  provider: slack
  defaultInterval: 1h
  request: { path: /users.list }
  extract:
    items: response.body.members
    filter: '!item.is_bot && !item.deleted && !default(item.has_2fa, true)'
    info:
      - name: slack_user_without_2fa_info
        help: A person without two-factor authentication.
        labels: { user: item.name, admin: string(item.is_admin) }
