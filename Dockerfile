FROM python:3.13-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd jester && install -d -o jester -m 700 /data
USER jester
WORKDIR /data
ENV JESTER_DATA_DIR=/data
EXPOSE 8000
ENTRYPOINT ["jester"]
CMD ["serve", "--host", "0.0.0.0"]
