ARG BASE_IMAGE=docker.io/library/node:22-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /bot
COPY package*.json ./
RUN npm run prebuild
COPY . .
RUN npm run build && npm prune --omit=dev --prefer-offline --no-audit --no-fund

FROM ${BASE_IMAGE}
WORKDIR /bot
COPY --from=build /bot .
CMD ["node", "--enable-source-maps", "dist/src/client.js"]
