{{- $migration := merge (dict "part" "migration" "own" .Values.frontend) . }}
# If it fails, Helm stops before any pod is replaced.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "vartalaap.metadata" $migration | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "vartalaap.labels" $migration | nindent 8 }}
    spec:
      {{- include "vartalaap.pod" $migration | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{- include "vartalaap.container" $migration | nindent 10 }}
          args: [vartalaap, migrate]
          env: {{- include "vartalaap.database" . | nindent 12 }}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
