name: dim3viz
channels:
  - conda-forge
dependencies:
  # Toolchain
  - cuda-version=13.0
  - cuda-nvcc=13.0.88
  - cuda-cudart-dev=13.0.96
  - cuda-nvtx-dev=13.0  # these three are for the headers that users' programs include
  - cuda-profiler-api=13.0
  - libcurand-dev=10.4
  - gxx_linux-64=14.4
  - cmake=4.4
  - ninja=1.13
  # Libraries
  - cairo=1.18
  - cli11=2.7
  - cpptrace=1.0
  - dcmtk=3.7
  - fmt=12.2
  - fontconfig=2.18
  - freetype=2.14
  - giflib=6.1
  - glad=0.1.36
  - glfw=3.5
  - glm=1.0.3
  - imgui=1.92.8
  - libdwarf-dev=2.1
  - libexif=0.6
  - libgl-devel=1.7
  - libjpeg-turbo=3
  - libpng=1.6
  - libtiff=4.7
  - nlohmann_json=3.12
  - pugixml=1.15
  - reproc-cpp=14.2
  - tbb-devel=2023.1
  - zlib=1.3
  # Fonts, embedded in the program
  - font-ttf-ibm-plex-sans=1.1.0
  - font-ttf-source-code-pro=2.038
  # Tests and checks
  - clang-22=22.1  # for the compiler headers that clang-tidy reads
  - clang-tools=22.1
  - doctest=2.5
  - shellcheck=0.11
  - xorg-libx11=1.8
  - xorg-xorgproto=2025.1
