apiVersion: tapyr/v1alpha1
kind: Account
metadata:
  name: lab
spec:
  provider: openai
  params: { baseURL: $SIM_URL }
  secrets:
    apiKey: { env: OPENAI_API_KEY }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: models
spec: { account: lab, template: models }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: batches
spec: { account: lab, template: batches }
---
apiVersion: tapyr/v1alpha1
kind: Job
metadata:
  name: files
spec: { account: lab, template: files }
