{{- $frontend := merge (dict "part" "frontend" "own" .Values.frontend) . }}
{{- $engine := merge (dict "part" "engine") . }}
{{- $url := printf "%s.%s.svc:8001" (include "vartalaap.name" $engine) .Release.Namespace }}
{{- $_ := set $frontend "fixed" (dict "ENGINE_URL" $url "MONITOR_HOST" "0.0.0.0" "MONITOR_PORT" 9464) }}
{{- $unlistingSeconds := 5 }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "vartalaap.metadata" $frontend | nindent 2 }}
spec:
  {{- include "vartalaap.deployment" $frontend | nindent 2 }}
  template:
    metadata:
      labels: {{- include "vartalaap.labels" $frontend | nindent 8 }}
      annotations:
        checksum/voices: {{ sha256sum .Values.voices | quote }}
        {{- if not .Values.monitoring.podMonitor.enabled }}
        prometheus.io/scrape: "true"
        prometheus.io/port: "9464"
        {{- end }}
    spec:
      {{- include "vartalaap.pod" $frontend | nindent 6 }}
      topologySpreadConstraints: {{- include "vartalaap.spread" $frontend | nindent 8 }}
      terminationGracePeriodSeconds: {{ add $unlistingSeconds .Values.drainSeconds 15 }}
      containers:
        - {{- include "vartalaap.container" $frontend | nindent 10 }}
          # The pod's log would keep a printed key.
          args: [vartalaap, serve, --host, 0.0.0.0, --port, "8000", --no-first-key]
          env:
            {{- include "vartalaap.env" $frontend | nindent 12 }}
            {{- include "vartalaap.database" . | nindent 12 }}
          ports:
            - {name: http, containerPort: 8000}
            - {name: metrics, containerPort: 9464}
          resources: {{ toJson .Values.frontend.resources }}
          # The port opens once an engine has answered.
          startupProbe: {tcpSocket: {port: http}, periodSeconds: 2, failureThreshold: 450}
          readinessProbe: {httpGet: {path: /health, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          # Not /health, which also fails for the engines and the database: a restart would mend neither.
          livenessProbe: {tcpSocket: {port: http}, timeoutSeconds: 5}
          # New work is refused from SIGTERM on, so the ingress must first learn that the pod is going.
          lifecycle:
            preStop: {sleep: {seconds: {{ $unlistingSeconds }}}}
          volumeMounts:
            {{- include "vartalaap.mounts" . | nindent 12 }}
            - {name: data, mountPath: /data}
            {{- if .Values.voices }}
            - {name: voices, mountPath: /data/voices.toml, subPath: voices.toml}
            {{- end }}
      volumes:
        {{- include "vartalaap.volumes" . | nindent 8 }}
        - {name: data, emptyDir: {}}
        {{- if .Values.voices }}
        - {name: voices, configMap: {name: {{ include "vartalaap.name" $frontend }}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "vartalaap.metadata" $frontend | nindent 2 }}
data:
  voices.toml: {{ toJson .Values.voices }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "vartalaap.metadata" $frontend | nindent 2 }}
spec:
  selector: {{- include "vartalaap.labels" $frontend | nindent 4 }}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
{{ include "vartalaap.budget" $frontend }}
