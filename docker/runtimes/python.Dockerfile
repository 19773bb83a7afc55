# The runtime for Python, and the image that a Dockerfile may start from: `FROM spades-arena-python`.
# `arena base-image` builds it from the installed SDK, and `arena submit` does so when a bot needs it.
ARG BASE_IMAGE=docker.io/library/python:3.14-slim
FROM ${BASE_IMAGE}

RUN python3 -c "import grpc, google.protobuf.runtime_version" 2>/dev/null \
    || python3 -m pip install --no-cache-dir "grpcio>=1.76" "protobuf>=6.31.1"
RUN command -v python || ln -s "$(command -v python3)" /usr/local/bin/python

COPY arena /opt/spades-arena/arena
# A bot cannot write to its image, so what is not compiled here is compiled again at every start.
RUN python3 -m compileall -q /opt/spades-arena "$(python3 -c 'import os; print(os.path.dirname(os.__file__))')" \
        -x '/(test|tests|lib2to3|site-packages)/' \
    && chmod -R a+rX /opt/spades-arena

ENV PYTHONPATH=/opt/spades-arena
WORKDIR /bot
# A build mounts its own /bot, and some versions of runc give that the mode of this one.
RUN chmod 1777 /bot
