ARG BUILD_IMAGE=docker.io/library/maven:3.9-eclipse-temurin-21
ARG BASE_IMAGE=docker.io/library/eclipse-temurin:21-jre

FROM ${BUILD_IMAGE} AS build
WORKDIR /bot
# The dependencies have a layer of their own, so that a change of strategy does not fetch them again.
COPY pom.xml .
COPY src/main/proto src/main/proto
RUN mvn --quiet --batch-mode package
COPY . .
RUN mvn --quiet --batch-mode package

FROM ${BASE_IMAGE}
WORKDIR /bot
COPY --from=build /bot/target/lib lib
COPY --from=build /bot/target/bot.jar .
CMD ["java", "-XX:+UseSerialGC", "-XX:MaxRAMPercentage=60", "-jar", "bot.jar"]
