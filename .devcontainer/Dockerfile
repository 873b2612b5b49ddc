# A bare Debian 12 with sudo. ./course installs the rest, as it does on any other machine.
# The image has the host's architecture, so Apple silicon runs it with no emulation.
FROM debian:12

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates clangd git less python3-pip sudo \
    && useradd --create-home --shell /bin/bash student \
    && echo 'student ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/student

ENV LANG=C.UTF-8
USER student
