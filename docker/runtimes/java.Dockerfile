# The runtime for Java: a JDK and Maven, with the kit's libraries and plugins fetched.
ARG BASE_IMAGE=docker.io/library/maven:3.9-eclipse-temurin-21
FROM ${BASE_IMAGE}
WORKDIR /bot
COPY pom.xml ./
COPY spades.proto src/main/proto/
RUN mvn --quiet --batch-mode package \
    && mkdir /opt/spades-arena \
    && mv target/lib /root/.m2/repository /opt/spades-arena/ \
    && rm -r /bot/* \
    && chmod -R a+rX /opt/spades-arena
COPY build /opt/spades-arena/build
# A build mounts its own /bot, and some versions of runc give that the mode of this one.
RUN chmod 1777 /bot
