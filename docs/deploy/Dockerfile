# From the repository's root: docker build -f docs/deploy/Dockerfile -t nearmiss .
FROM node:22-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci --include=dev && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3 python3-numpy python3-pytest g++ default-jdk-headless tini \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/sandboxes sandboxes
COPY --from=build /app/migrations migrations
COPY --from=build /app/src/evolve/model/prompts src/evolve/model/prompts
COPY --from=build /app/src/dashboard/styles src/dashboard/styles
COPY --from=build /app/datasets datasets
RUN chmod +x dist/cli/main.js \
    && ln -s /app/dist/cli/main.js /usr/local/bin/nearmiss \
    && install -d -o node -g node /data
USER node
ENV NEARMISS_HOME=/data
VOLUME /data
EXPOSE 8700
ENTRYPOINT ["tini", "--", "nearmiss"]
# Needs NEARMISS_TOKEN.
CMD ["serve", "--host", "0.0.0.0"]
