FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/cuelag UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
# The dependencies are a layer of their own, which outlasts changes to the code.
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM python:3.12-slim
RUN useradd --uid 10001 --create-home cuelag && install -d -o cuelag /data /cache
COPY --from=build /opt/cuelag /opt/cuelag
ENV PATH="/opt/cuelag/bin:$PATH" CUELAG_HOME=/data NUMBA_CACHE_DIR=/cache PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
EXPOSE 8000
CMD ["cuelag", "serve", "--host", "0.0.0.0"]
