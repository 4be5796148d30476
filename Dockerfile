FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dlauncher package

FROM eclipse-temurin:17-jdk
COPY --from=build /src/distribution/target/launcher/bench /opt/bench
RUN useradd --create-home --home-dir /data bench && chmod 755 /data
USER bench
WORKDIR /data
ENTRYPOINT ["/opt/bench/bin/bench"]
CMD ["--help"]
