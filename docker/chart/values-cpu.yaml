# Engines on CPUs: helm install … --values docker/chart/values-cpu.yaml
engine:
  image: vartalaap-cpu
  settings:
    THREADS: 2
    TTS_INSTANCES: 1
  resources:
    requests: {cpu: 2, memory: 2Gi}
    limits: {memory: 3Gi, nvidia.com/gpu: null}
  startMinutes: 15
  tolerations: []
