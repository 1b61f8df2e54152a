ARG BASE=python:3.14-slim-trixie

FROM ${BASE} AS build

WORKDIR /source
COPY . .
# requirements.txt also pins the development tools, so it only constrains versions here.
RUN python -m venv /opt/rushcart \
    && /opt/rushcart/bin/pip install --no-cache-dir --constraint requirements.txt ".[sentry]"


FROM ${BASE}

# For `backup` and `restore`. The client must be as new as the server in compose.yaml.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home rushcart \
    && install --directory --owner rushcart --mode 700 /data

COPY --from=build /opt/rushcart /opt/rushcart
ENV PATH=/opt/rushcart/bin:$PATH SHOP_DATA_DIR=/data
USER rushcart
WORKDIR /data

EXPOSE 8000
ENTRYPOINT ["rushcart"]
CMD ["web", "--host", "0.0.0.0"]
