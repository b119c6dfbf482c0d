# The programs that check the Helm chart. `make test` puts them in .venv-cluster.
channels: [conda-forge, nodefaults]
dependencies:
  - etcd=3.4.16
  - kubernetes-helm=4.2.0
  - kubernetes-server=1.34.3
  - prometheus=2.34.0
  - traefik=3.7.1
