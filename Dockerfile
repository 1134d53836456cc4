FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/playhead \
    && /opt/playhead/bin/pip install --no-cache-dir --constraint /source/requirements.txt "/source[postgres]"

FROM python:3.13-slim
# A new volume takes its owner from the folder on which it is mounted.
RUN useradd --uid 10001 --no-create-home playhead \
    && install -d -o playhead -g playhead /data /data/.playhead /data/cassettes
COPY --from=build /opt/playhead /opt/playhead
ENV PATH=/opt/playhead/bin:$PATH
ENV PLAYHEAD_HOST=0.0.0.0
ENV PLAYHEAD_PORT=8484
USER 10001
WORKDIR /data
EXPOSE 8484
# http.client, because urllib would send the check to HTTP_PROXY.
HEALTHCHECK --interval=10s --timeout=10s --start-period=10s CMD ["python", "-c", \
    "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PLAYHEAD_PORT'])); c.request('GET', '/_/health'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["playhead"]
CMD ["serve"]
