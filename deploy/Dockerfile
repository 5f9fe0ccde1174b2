# docker build -f deploy/Dockerfile -t pbp .
# docker run -p 127.0.0.1:8000:8000 -v pbp:/data -e PBP_BASE_URL=https://pbp.example.org \
#     -e PBP_PROXIES=1 pbp
FROM python:3.11-slim
RUN useradd --system pbp && install -d -o pbp -m 700 /data
COPY pyproject.toml constraints.txt README.md LICENSE NOTICE /src/
COPY pbp /src/pbp
COPY hexsys /src/hexsys
COPY templates /src/templates
RUN pip install --no-cache-dir -c /src/constraints.txt '/src[postgres]'
USER pbp
ENV PBP_INSTANCE=/data
VOLUME /data
EXPOSE 8000
CMD ["pbp", "serve", "--host", "0.0.0.0"]
