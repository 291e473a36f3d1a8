# Everything that builds and tests progsig, without root. Where apt is no option, make creates it by itself.
name: progsig
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - gxx >=16
  - make
  - cmake >=4.4
  - ninja
  - pkg-config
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
  - openblas <0.3.34 # that release is reported to crash on AMD Zen
  - openssl
  - pugixml
  - tbb-devel
  - tomlplusplus
  # pkg-config asks for these on behalf of cairo and curl.
  - expat
  - freetype
  - xorg-xorgproto
  - zlib
  # For the tests.
  - gmock
  - gtest
