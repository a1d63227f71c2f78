apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: models
  description: The models that the key may use.
spec:
  provider: anthropic
  defaultInterval: 1h
  request: { path: /v1/models }
  extract:
    items: response.body.data
    metrics:
      - name: anthropic_model_active
        help: Whether a model is neither deprecated nor retired.
        value: item.lifecycle == "active"
        labels: { model: item.id }
