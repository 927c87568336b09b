FROM python:3.11-slim
COPY pyproject.toml constraints.txt README.md LICENSE /src/
COPY src /src/src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[serve,cluster]" && rm -r /src \
    && useradd --uid 1000 veridic && install -d -o veridic /data
USER veridic
WORKDIR /data
ENV VERIDIC_HOME=/data/home
EXPOSE 8000
ENTRYPOINT ["veridic"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
