FROM python:3.13-slim

# Such as "[ja]".
ARG EXTRAS=""
COPY . /usr/src/ordinate
WORKDIR /usr/src/ordinate
RUN pip install --no-cache-dir --constraint requirements.txt ".$EXTRAS"

# A new volume takes this folder's owner.
RUN useradd --uid 10001 --home-dir /data ordinate && install -d -o ordinate -m 700 /data
USER ordinate
WORKDIR /data
VOLUME /data
ENV ORDINATE_DATA_DIR=/data

EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health/'); assert c.getresponse().status == 200"]
# The output is a link that signs its reader in, so it stays out of the container's log.
CMD ["sh", "-c", "exec ordinate serve --host 0.0.0.0 --port 8000 >/dev/null"]
