{{- $frontend := merge (dict "part" "frontend") . }}
{{- with .Values.monitoring.podMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "vartalaap.name" $frontend }}
  labels: {{ toJson .labels }}
spec:
  selector:
    matchLabels: {{- include "vartalaap.labels" $frontend | nindent 6 }}
  podMetricsEndpoints:
    - {port: metrics, interval: 15s}
{{- end }}
{{- end }}
