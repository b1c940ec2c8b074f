# From the repository's root:
#   docker build -f ops/Dockerfile -t graphmem .
#   docker build -f ops/Dockerfile -t graphmem:gpu --build-arg CMAKE_ARGS=-DGGML_CUDA=on \
#     --build-arg BUILD_BASE=nvidia/cuda:13.0.1-devel-ubuntu24.04 \
#     --build-arg RUN_BASE=nvidia/cuda:13.0.1-runtime-ubuntu24.04 .
ARG BUILD_BASE=ubuntu:24.04
ARG RUN_BASE=ubuntu:24.04

FROM ${BUILD_BASE} AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends build-essential python3-dev python3-venv
ARG CMAKE_ARGS=""
# For any x86 CPU with AVX2 (or any ARM), and not only for the one that builds the image.
ENV CMAKE_ARGS="-DGGML_NATIVE=OFF ${CMAKE_ARGS}"
COPY . /source
RUN python3 -m venv /opt/graphmem && /opt/graphmem/bin/pip install --no-cache-dir /source

FROM ${RUN_BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl libgomp1 python3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --create-home graphmem \
    && install -d -o graphmem /data /cache
COPY --from=build /opt/graphmem /opt/graphmem
ENV PATH=/opt/graphmem/bin:$PATH GRAPHMEM_HOME=/data GRAPHMEM_CACHE=/cache \
    GRAPHMEM_HOST=0.0.0.0 GRAPHMEM_LOG_FORMAT=json
USER graphmem
VOLUME /data /cache
EXPOSE 8000
HEALTHCHECK --start-period=10m CMD curl -fsS http://127.0.0.1:8000/health
ENTRYPOINT ["graphmem"]
CMD ["up", "--no-open"]
