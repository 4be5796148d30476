# Any Linux image with sh, and a JDK of 17 or newer on its PATH.
ARG BASE=eclipse-temurin:17-jdk

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dlauncher package

FROM $BASE
COPY --from=build /src/distribution/target/launcher/bench /opt/bench
# Spark needs its user to have a name, and Kubernetes needs a number to see that it is not root.
RUN echo 'bench:x:1001:1001::/data:/bin/sh' >>/etc/passwd && mkdir /data && chown 1001:1001 /data
USER 1001:1001
WORKDIR /data
ENTRYPOINT ["/opt/bench/bin/bench"]
CMD ["--help"]
