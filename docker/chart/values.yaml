# Engines on GPUs. For CPUs, add values-cpu.yaml. docs/kubernetes.md explains the whole.

image:
  # Where you pushed the images, such as registry.example.com/speech. None are published.
  registry: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

# A Secret of yours with PostgreSQL's `url`, and its `password` if that is not in the URL.
databaseSecret: vartalaap-database

# A ReadWriteMany claim for the downloads and the built models. Without one, each new pod makes its own.
cacheClaim: ""

# How long a pod that is told to stop lets its utterances finish.
drainSeconds: 20

# The text of a voices.toml: --set-file voices=voices.toml
voices: ""

# More variables for frontends and engines, as a container takes them: HF_ENDPOINT or HTTPS_PROXY, say.
env: []

frontend:
  image: vartalaap-frontend
  # With autoscaling, the fewest.
  replicas: 2
  # VARTALAAP_… variables, without the prefix. A pod sees all of its node's cores, so say how many are its own.
  settings:
    WORKERS: 2
  resources:
    requests: {cpu: 2, memory: 1Gi}
    limits: {memory: 2Gi}
  autoscaling:
    enabled: false
    maxReplicas: 20
    cpuPercent: 60
  rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  nodeSelector: {}
  tolerations: []

engine:
  image: vartalaap-engine
  replicas: 2
  settings:
    THREADS: 2
    TTS_INSTANCES: 2
  resources:
    requests: {cpu: 8, memory: 16Gi}
    limits: {memory: 16Gi, nvidia.com/gpu: 1}
  # The first start on a kind of GPU builds TensorRT's engines.
  startMinutes: 60
  # Needs KEDA, and a Prometheus that scrapes the frontends.
  autoscaling:
    enabled: false
    maxReplicas: 10
    # The share of the engines' capacity that demand should fill.
    loadPercent: 70
    prometheus: http://prometheus-operated.monitoring:9090
  # This needs a spare GPU. With none: {maxUnavailable: 1, maxSurge: 0}
  rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  runtimeClassName: ""
  nodeSelector: {}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}

ingress:
  # Without a host there is no ingress.
  host: ""
  className: ""
  # A Secret of type kubernetes.io/tls.
  tlsSecret: vartalaap-tls
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    # A call's socket may be quiet for minutes.
    nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
    nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
    # A browser's socket has its key in the URL.
    nginx.ingress.kubernetes.io/enable-access-log: "false"
    # Traefik would otherwise serve the host over plain HTTP too.
    traefik.ingress.kubernetes.io/router.tls: "true"

monitoring:
  # Only this namespace may read the metrics.
  namespace: monitoring
  # For the Prometheus Operator: a PodMonitor, with the labels that yours selects by.
  podMonitor:
    enabled: false
    labels: {}
