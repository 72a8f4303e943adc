# The compiler and libraries for any Linux that is not Debian, and for the image. It matches
# the groups build, test and bench of packages.txt. Node.js is here to fetch Chart.js.
name: curvegp
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark=1.9.5
  - ccache=4.14
  - cli11=2.7.2
  - cmake=4.4.4
  - eigen=5.0.1
  - fast_float=8.1.0
  - fmt=12.1.0
  - gmock=1.17.0
  - grpcio=1.83.1
  - gtest=1.17.0
  - gxx=16.2.0
  - jemalloc=5.3.0
  - libabseil=20260526.0
  - libboost-devel=1.91.0
  - libgrpc=1.83.1
  - libhwy=1.4.0
  - libiconv=1.18
  - libprotobuf=7.35.1
  - libutf8proc=2.11.3
  - ninja=1.13.2
  - nlohmann_json=3.12.0
  - nlopt=2.11.0
  - nodejs=26.10.0
  - numpy=2.4.6
  - openblas=0.3.34
  - openssl=3.6.5
  - pandas=3.0.6
  - pip=26.2.1
  - pkg-config=0.29.2
  - prometheus-cpp=1.3.0
  - protobuf=7.35.1
  - pytest=9.1.1
  - python=3.11.17
  - scikit-learn=1.9.1
  - setuptools=84.0.0
  - simdjson=4.6.11
  - spdlog=1.17.0
  - tbb-devel=2023.1.0
  - uchardet=0.0.8
  - xxhash=0.8.3
  - zlib=1.3.2
