FROM python:3.12-slim
RUN pip install --no-cache-dir uv && useradd --create-home cuelag
WORKDIR /opt/cuelag
COPY . .
RUN uv sync --locked --no-dev --no-editable --no-cache --compile-bytecode
ENV PATH="/opt/cuelag/.venv/bin:$PATH"
USER cuelag
CMD ["cuelag", "serve"]
