# rattler-build build --recipe conda --channel conda-forge --output-dir DIRECTORY
package:
  name: progsig
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  script:
    - cmake -S . -B build/conda-package -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DPROGSIG_TESTS=OFF
    - cmake --build build/conda-package --target progsig --parallel ${CPU_COUNT}
    - cmake --install build/conda-package --component program --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=4.4
    - ninja
    - pkg-config
  host:
    - cairo
    - cereal
    - cli11
    - fast_float
    - fontconfig
    - libarchive
    - libboost-headers
    - libcurl
    - libhwy
    - libsvm
    - nlohmann_json
    - openblas <0.3.34
    - openssl
    - pugixml
    - tbb-devel
    - tomlplusplus
    # pkg-config asks for these on behalf of cairo and curl.
    - expat
    - freetype
    - xorg-xorgproto
    - zlib
  run:
    - libopenblas <0.3.34
    - ${{ pin_compatible('libsvm', upper_bound='x') }}
  ignore_run_exports:
    from_package: [expat, freetype, zlib]

tests:
  - script:
      - progsig demo -o demo
      - test -s demo/report.html
      - test -s "$PREFIX/share/man/man1/progsig.1"

about:
  summary: Prognostic signatures from tumour expression and follow-up
  license: MIT
  license_file: LICENSE
