# The runtime for TypeScript and JavaScript: Node.js, with the kit's packages installed.
ARG BASE_IMAGE=docker.io/library/node:22-slim
FROM ${BASE_IMAGE}
WORKDIR /opt/spades-arena
COPY package.json ./
RUN npm install --no-save --include=dev --no-audit --no-fund \
    && chmod -R a+rX /opt/spades-arena \
    && ln -s /opt/spades-arena/node_modules /node_modules
# A bot's own lock file may name newer packages than this image has.
ENV npm_config_offline=true npm_config_package_lock=false npm_config_cache=/tmp/npm
WORKDIR /bot
COPY build /opt/spades-arena/build
# A build mounts its own /bot, and some versions of runc give that the mode of this one.
RUN chmod 1777 /bot
