{{/* Each takes the chart's context with `part` set: frontend, engine or migration. */}}

{{- define "vartalaap.name" -}}
{{ .Release.Name }}-{{ .part }}
{{- end }}

{{- define "vartalaap.labels" -}}
app.kubernetes.io/name: vartalaap
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "vartalaap.metadata" -}}
name: {{ include "vartalaap.name" . }}
labels: {{- include "vartalaap.labels" . | nindent 2 }}
{{- end }}

{{/* `own` is the part's section of the values. */}}
{{- define "vartalaap.pod" -}}
# A Service called vartalaap would set VARTALAAP_PORT to a URL.
enableServiceLinks: false
automountServiceAccountToken: false
# Gives the pod an init process, which reaps what a killed Triton or worker leaves.
shareProcessNamespace: true
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .own.nodeSelector }}
tolerations: {{ toJson .own.tolerations }}
{{- end }}

{{- define "vartalaap.container" -}}
name: {{ .part }}
{{- $registry := required "Set image.registry to where you pushed the images." .Values.image.registry }}
image: {{ trimSuffix "/" $registry }}/{{ .own.image }}:{{ include "vartalaap.tag" . }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "vartalaap.tag" -}}
{{ include "vartalaap.text" (.Values.image.tag | default .Chart.AppVersion) }}
{{- end }}

{{/* Helm would write a million as 1e+06. */}}
{{- define "vartalaap.text" -}}
{{ kindIs "string" . | ternary . (toJson .) }}
{{- end }}

{{/* `fixed` holds the settings that the chart itself depends on. */}}
{{- define "vartalaap.env" -}}
- {name: HOME, value: /tmp}
{{- $fixed := merge (dict "DRAIN_SECONDS" .Values.drainSeconds) (.fixed | default dict) }}
{{- range $name, $_ := .own.settings }}
{{- if hasPrefix "VARTALAAP_" $name }}
{{- fail (printf "Write %s in %s.settings without VARTALAAP_." $name $.part) }}
{{- else if has $name (concat (keys $fixed) (list "HOST" "PORT" "HOME" "CACHE" "DATABASE_URL" "FIRST_KEY")) }}
{{- fail (printf "The chart sets %s itself. Remove it from %s.settings." $name $.part) }}
{{- end }}
{{- end }}
{{- range $name, $value := merge $fixed .own.settings }}
- {name: VARTALAAP_{{ $name }}, value: {{ include "vartalaap.text" $value | quote }}}
{{- end }}
{{- range .Values.env }}
- {{ toJson . }}
{{- end }}
{{- end }}

{{- define "vartalaap.mounts" -}}
- {name: tmp, mountPath: /tmp}
- {name: shm, mountPath: /dev/shm}
- {name: cache, mountPath: /cache}
{{- if .Values.cacheClaim }}
- {name: shared, mountPath: /cache/downloads, subPath: downloads}
# By version, as each deletes what another has built, and two run side by side in an upgrade.
- {name: shared, mountPath: /cache/graphs, subPath: {{ include "vartalaap.tag" . }}/graphs}
- {name: shared, mountPath: /cache/engines, subPath: {{ include "vartalaap.tag" . }}/engines}
{{- end }}
{{- end }}

{{- define "vartalaap.volumes" -}}
- {name: tmp, emptyDir: {}}
# Tensors pass between Triton's models in shared memory, of which a container gets 64 MB.
- {name: shm, emptyDir: {medium: Memory}}
- {name: cache, emptyDir: {}}
{{- with .Values.cacheClaim }}
- {name: shared, persistentVolumeClaim: {claimName: {{ quote . }}}}
{{- end }}
{{- end }}

{{/* What the two Deployments share, up to their pods' own fields. */}}
{{- define "vartalaap.deployment" -}}
{{- if not .own.autoscaling.enabled }}
replicas: {{ .own.replicas }}
{{- end }}
strategy:
  rollingUpdate: {{ toJson .own.rollingUpdate }}
progressDeadlineSeconds: {{ mul (add .Values.engine.startMinutes 10) 60 }}
selector:
  matchLabels: {{- include "vartalaap.labels" . | nindent 4 }}
{{- end }}

{{- define "vartalaap.spread" -}}
- topologyKey: kubernetes.io/hostname
  maxSkew: 1
  whenUnsatisfiable: ScheduleAnyway
  labelSelector:
    matchLabels: {{- include "vartalaap.labels" . | nindent 6 }}
{{- end }}

{{- define "vartalaap.budget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "vartalaap.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 10%
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "vartalaap.labels" . | nindent 6 }}
{{- end }}

{{/* Key by key, so that a Secret without the URL stops the pod, which would otherwise fall back on SQLite. */}}
{{- define "vartalaap.database" -}}
- name: VARTALAAP_DATABASE_URL
  valueFrom:
    secretKeyRef: {name: {{ quote .Values.databaseSecret }}, key: url}
- name: PGPASSWORD
  valueFrom:
    secretKeyRef: {name: {{ quote .Values.databaseSecret }}, key: password, optional: true}
{{- end }}
