# docs/install.md says how to build and run this image.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/packages.txt deploy/
RUN deploy/install-packages.sh build package
COPY . .
RUN deploy/build.sh -DCURVEGP_BUILD_TESTS=OFF curvegp curvegp-server \
    && cpack --config build/CPackConfig.cmake -D CPACK_COMPONENTS_ALL=runtime -B /packages

FROM ${BASE}
# The package knows which libraries the programs need.
COPY --from=build /packages/curvegp_*.deb /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/curvegp_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* /var/cache/apt/* \
    && mkdir /models /demo \
    && curvegp simulate battery | curvegp train - --target soh --group cell -o /demo/soh.cgp \
    && chmod a+r /demo/soh.cgp
COPY deploy/entrypoint.sh /usr/local/bin/

ENV CURVEGP_MODELS=/models CURVEGP_LISTEN=0.0.0.0:50051 CURVEGP_HTTP_LISTEN=0.0.0.0:8080
USER 65532:65532
EXPOSE 50051 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=60s CMD ["curvegp-server", "--probe"]
ENTRYPOINT ["entrypoint.sh"]
