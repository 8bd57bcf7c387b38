FROM debian:bookworm
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git jq python3-venv
RUN useradd --create-home --shell /bin/bash learner
