# Three images. From the repository's root: docker build -f docker/Dockerfile --target cpu|frontend|engine .

FROM nvcr.io/nvidia/tritonserver:26.08-py3 AS engine
RUN --mount=type=bind,target=/source \
    PIP_NO_CACHE_DIR=1 /source/docker/install engine /opt/vartalaap \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home vartalaap \
    && install -d -o vartalaap -g vartalaap /cache
ENV PATH=/opt/vartalaap/bin:$PATH \
    VARTALAAP_CACHE=/cache \
    VARTALAAP_TRITON_DIR=/opt/tritonserver \
    VARTALAAP_BACKEND=tensorrt \
    VARTALAAP_DEVICE=cuda
USER 10001
VOLUME /cache
# The first start builds TensorRT's engines.
HEALTHCHECK --start-period=60m --interval=10s --timeout=10s \
    CMD ["python", "-c", "import sys, tritonclient.grpc as triton; sys.exit(not triton.InferenceServerClient('127.0.0.1:8001').is_server_ready())"]
CMD ["vartalaap", "engine", "--host", "0.0.0.0", "--port", "8001"]


FROM python:3.11-slim-bookworm AS api
RUN useradd --uid 10001 --user-group --create-home vartalaap \
    && install -d -o vartalaap -g vartalaap /cache /data
ENV PATH=/opt/vartalaap/bin:$PATH \
    VARTALAAP_CACHE=/cache \
    VARTALAAP_HOME=/data
VOLUME /cache /data
EXPOSE 8000
HEALTHCHECK --start-period=15m --interval=15s --timeout=15s \
    CMD ["python", "-c", "import sys, http.client as http; api = http.HTTPConnection('127.0.0.1:8000'); api.request('GET', '/health'); sys.exit(api.getresponse().status != 200)"]
# Docker would keep a printed key in its log.
CMD ["vartalaap", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-first-key"]


# The API alone, for the engine at VARTALAAP_ENGINE_URL.
FROM api AS frontend
RUN --mount=type=bind,target=/source \
    PIP_NO_CACHE_DIR=1 /source/docker/install frontend /opt/vartalaap \
    && rm -rf /var/lib/apt/lists/*
USER 10001


# The API and Triton together, with no GPU.
FROM api AS cpu
RUN --mount=type=bind,target=/source \
    PIP_NO_CACHE_DIR=1 /source/docker/install cpu /opt/vartalaap \
    && rm -rf /var/lib/apt/lists/*
USER 10001
