FROM python:3.15-slim

# The CPU build of torch is a twentieth the size of the default one.
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu "torch==2.*"

WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY lbdgraph lbdgraph
COPY loaders loaders
COPY cypher cypher
RUN pip install --no-cache-dir . \
    && useradd --create-home --uid 1000 researcher \
    && install --directory --owner researcher /home/researcher/lbdgraph

USER 1000
ENV LBDGRAPH_HOME=/home/researcher/lbdgraph NUMBA_CACHE_DIR=/home/researcher/lbdgraph/kernels
WORKDIR /data
HEALTHCHECK --interval=1m --timeout=20s CMD ["lbdgraph", "status"]
ENTRYPOINT ["lbdgraph"]
CMD ["--help"]
