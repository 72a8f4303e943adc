# docs/install.md says how to build and run this image. It is built on conda-forge's libraries,
# because Debian's gRPC gets no fixes.
ARG BUILDER=mambaorg/micromamba:2
ARG BASE=debian:13-slim

FROM ${BUILDER} AS build
USER root
ENV CURVEGP_ROUTE=conda CURVEGP_ENVIRONMENT=/opt/curvegp
WORKDIR /src
COPY deploy/install-packages.sh deploy/route.sh deploy/environment.yml deploy/
RUN deploy/install-packages.sh build
COPY . .
RUN deploy/build.sh -DCURVEGP_BUILD_TESTS=OFF curvegp curvegp-server && deploy/bundle.sh /bundle

FROM ${BASE}
COPY --from=build /bundle /opt/curvegp
COPY deploy/entrypoint.sh /usr/local/bin/
RUN ln -s /opt/curvegp/bin/* /usr/bin/ \
    && mkdir /models /demo \
    && curvegp simulate battery | curvegp train - --target soh --group cell -o /demo/soh.cgp \
    && chmod a+r /demo/soh.cgp

ENV CURVEGP_MODELS=/models CURVEGP_LISTEN=0.0.0.0:50051 CURVEGP_HTTP_LISTEN=0.0.0.0:8080
USER 65532:65532
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s CMD ["curvegp-server", "--probe"]
ENTRYPOINT ["entrypoint.sh"]
