{{- $engine := merge (dict "part" "engine" "own" .Values.engine) . }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "vartalaap.metadata" $engine | nindent 2 }}
spec:
  {{- include "vartalaap.deployment" $engine | nindent 2 }}
  template:
    metadata:
      labels: {{- include "vartalaap.labels" $engine | nindent 8 }}
    spec:
      {{- include "vartalaap.pod" $engine | nindent 6 }}
      {{- with .Values.engine.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      topologySpreadConstraints: {{- include "vartalaap.spread" $engine | nindent 8 }}
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 15 }}
      containers:
        - {{- include "vartalaap.container" $engine | nindent 10 }}
          args: [vartalaap, engine, --host, 0.0.0.0, --port, "8001"]
          env: {{- include "vartalaap.env" $engine | nindent 12 }}
          ports:
            - {name: grpc, containerPort: 8001}
          resources: {{ toJson .Values.engine.resources }}
          startupProbe: {grpc: {port: 8001}, periodSeconds: 2, failureThreshold: {{ mul .Values.engine.startMinutes 30 }}}
          # No liveness probe: `vartalaap engine` itself restarts a Triton that has died or hangs.
          readinessProbe: {grpc: {port: 8001}, periodSeconds: 5, timeoutSeconds: 5}
          volumeMounts: {{- include "vartalaap.mounts" . | nindent 12 }}
      volumes: {{- include "vartalaap.volumes" . | nindent 8 }}
---
# Headless: its name resolves to every ready engine, and the frontends choose among them by load.
apiVersion: v1
kind: Service
metadata: {{- include "vartalaap.metadata" $engine | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "vartalaap.labels" $engine | nindent 4 }}
  ports:
    - {name: grpc, port: 8001, targetPort: grpc}
---
{{ include "vartalaap.budget" $engine }}
