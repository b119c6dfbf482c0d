{{- $frontend := merge (dict "part" "frontend") . }}
{{- $engine := merge (dict "part" "engine") . }}
# Triton asks for no key, so only this release's frontends may reach it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "vartalaap.metadata" $engine | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "vartalaap.labels" $engine | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: grpc}]
      from:
        - podSelector:
            matchLabels: {{- include "vartalaap.labels" $frontend | nindent 14 }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "vartalaap.metadata" $frontend | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "vartalaap.labels" $frontend | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
    - ports: [{port: metrics}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote .Values.monitoring.namespace }}}
{{- with .Values.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "vartalaap.metadata" $frontend | nindent 2 }}
  annotations: {{- toYaml .annotations | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ required "Set ingress.tlsSecret: keys must not travel without TLS." .tlsSecret | quote }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "vartalaap.name" $frontend }}, port: {name: http}}
{{- end }}
{{- end }}
