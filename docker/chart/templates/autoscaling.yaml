{{- $frontend := merge (dict "part" "frontend") . }}
{{- $engine := merge (dict "part" "engine") . }}
{{- with .Values.frontend }}
{{- if .autoscaling.enabled }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "vartalaap.metadata" $frontend | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "vartalaap.name" $frontend }}}
  minReplicas: {{ .replicas }}
  maxReplicas: {{ .autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .autoscaling.cpuPercent }}}
{{- end }}
{{- end }}
{{- with .Values.engine }}
{{- if .autoscaling.enabled }}
{{- $ours := printf `{namespace="%s",pod=~"%s-.+"}` $.Release.Namespace (include "vartalaap.name" $frontend) }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "vartalaap.metadata" $engine | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ include "vartalaap.name" $engine }}}
  minReplicaCount: {{ .replicas }}
  maxReplicaCount: {{ .autoscaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # An engine is slow to get back.
        scaleDown: {stabilizationWindowSeconds: 900}
  triggers:
    - type: prometheus
      metricType: Value
      metadata:
        serverAddress: {{ quote .autoscaling.prometheus }}
        threshold: {{ quote .autoscaling.loadPercent }}
        # With no figures, keep the engines that there are. The default would take it for no demand.
        ignoreNullValues: "false"
        query: >-
          100 * sum(rate(vartalaap_demand_seconds_total{{ $ours }}[1m]))
          / (max(vartalaap_capacity_streams{{ $ours }}) > 0)
{{- end }}
{{- end }}
