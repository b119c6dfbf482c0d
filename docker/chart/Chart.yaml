apiVersion: v2
name: vartalaap
description: Streaming text-to-speech for voice agents
version: 0.1.0
appVersion: 0.1.0
# For preStop's `sleep`.
kubeVersion: ">=1.30.0-0"
