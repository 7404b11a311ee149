FROM python:3.11-slim AS build
# Empty for PyPI's torch, which brings CUDA and is several gigabytes larger.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN python -m venv /opt/tracekb
ENV PATH=/opt/tracekb/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt constraints.txt ./
RUN pip install --constraint constraints.txt ${TORCH_INDEX:+--index-url $TORCH_INDEX --no-deps} torch \
    && pip install --constraint constraints.txt --requirement requirements.txt
COPY . .
RUN pip install --no-deps .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home tracekb && install -d -o tracekb -m 700 /data /models
COPY --from=build /opt/tracekb /opt/tracekb
ENV PATH=/opt/tracekb/bin:$PATH PYTHONUNBUFFERED=1 TRACEKB_DATA_DIR=/data HF_HOME=/models
USER tracekb
EXPOSE 8000
CMD ["tracekb", "serve", "--host", "0.0.0.0"]
