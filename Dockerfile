FROM python:3.11-slim-bookworm

# The embedded model's engine is linked against OpenMP.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

# For example: --build-arg EXTRAS=anthropic,large,otel
ARG EXTRAS=large,otel
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[$EXTRAS]"

RUN useradd --uid 10001 --create-home blog && install --directory --owner blog /data
USER 10001
WORKDIR /data
VOLUME /data
ENV BLOGAGENT_MODEL_CACHE=/data/models PYTHONUNBUFFERED=1

EXPOSE 8000
HEALTHCHECK --start-period=30s --timeout=10s \
    CMD ["python", "-c", "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["blogagent"]
CMD ["serve", "--host", "0.0.0.0"]
