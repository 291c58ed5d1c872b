# The image of `--agent-image browser`: Python, Playwright and Debian's headless Chromium.
ARG BASE=debian:trixie-slim
FROM ${BASE}
ARG PIP_INDEX_URL
ENV PATH=/opt/playwright/bin:$PATH PLAYWRIGHT_BROWSERS_PATH=/opt/playwright/browsers
# The harness adds certificates.crt, so that pip trusts what it trusts on this machine.
COPY chromium requirements.txt certificates.cr[t] /tmp/build/
# The links are where this release of Playwright looks for the browser that it would download.
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      -o Dpkg::Options::=--force-unsafe-io \
      ca-certificates chromium-headless-shell fonts-dejavu-core python3-venv \
 && python3 -m venv /opt/playwright \
 && cat /etc/ssl/certs/ca-certificates.crt >>/tmp/build/certificates.crt \
 && pip install --no-cache-dir --cert /tmp/build/certificates.crt \
      --requirement /tmp/build/requirements.txt \
 && install /tmp/build/chromium /usr/local/bin/chromium \
 && for platform in linux64 linux-arm64; do \
      folder=$PLAYWRIGHT_BROWSERS_PATH/chromium_headless_shell-1260/chrome-headless-shell-$platform; \
      mkdir -p $folder && ln -s /usr/local/bin/chromium $folder/chrome-headless-shell; \
    done \
 && chromium --version \
 && rm -rf /tmp/build /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
