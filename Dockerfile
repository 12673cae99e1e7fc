FROM node:22-bookworm-slim AS node
ARG SOLC_VERSION=0.8.39
RUN npm install --ignore-scripts --prefix /opt/solc "solc@${SOLC_VERSION}"

FROM python:3.12-slim-bookworm
# `cpu`, or a CUDA build such as `cu128`.
ARG TORCH_BACKEND=cpu
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git graphviz \
    && rm -rf /var/lib/apt/lists/*
COPY --from=node /usr/local/bin/node /usr/local/bin/node
COPY --from=node /opt/solc /opt/solc
COPY . /opt/source
RUN pip install --no-cache-dir "uv>=0.8,<1" \
    && uv pip install --system --no-cache --torch-backend "${TORCH_BACKEND}" "/opt/source[all]" \
    && useradd --create-home --uid 1000 solsum \
    && git config --system --add safe.directory "*"
USER solsum
ENV SOLSUM_SOLC=/opt/solc/node_modules/solc
WORKDIR /project
ENTRYPOINT ["solsum-ci"]
CMD ["check"]
