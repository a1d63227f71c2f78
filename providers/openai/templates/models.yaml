apiVersion: tapyr/v1alpha1
kind: JobTemplate
metadata:
  name: models
  description: The models that the key may use.
spec:
  provider: openai
  defaultInterval: 1h
  request: { path: /models }
  pagination: { type: none }
  extract:
    items: response.body.data
    metrics:
      - name: openai_model_created_seconds
        help: When the model was made, in Unix seconds.
        value: item.created
        labels: { model: item.id }
