cmake_minimum_required(VERSION 3.26)
file(READ package.json PACKAGE_JSON)
string(JSON PACKAGE_VERSION GET "${PACKAGE_JSON}" version)
project(webnn VERSION ${PACKAGE_VERSION} LANGUAGES CXX)

option(WEBNN_PYTHON "Build the Python module" ON)
option(WEBNN_NODE "Build the Node addon" OFF)
set(WEBNN_SANITIZE "" CACHE STRING "What to pass to -fsanitize=")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Only the kernels gain from -O3, which is slow to compile.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wno-psabi -fno-math-errno -fno-trapping-math -fopenmp-simd)
if(WEBNN_SANITIZE)
  add_compile_options(-fsanitize=${WEBNN_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${WEBNN_SANITIZE})
endif()

# OpenVINO comes from its wheel. Importing it would send telemetry.
find_package(Python 3.14 REQUIRED COMPONENTS Interpreter)
function(find_in_wheel variable distribution path)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
            "import importlib.metadata as m; print(m.distribution('${distribution}').locate_file('${path}'))"
    OUTPUT_VARIABLE location OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${location}" PARENT_SCOPE)
endfunction()
find_in_wheel(OPENVINO_WHEEL openvino openvino)
find_package(OpenVINO REQUIRED COMPONENTS Runtime Threading PATHS "${OPENVINO_WHEEL}/cmake" NO_DEFAULT_PATH)
find_package(Threads REQUIRED)

# Boost has no wheel for Python 3.15, so it cannot be a requirement of the build. Any wheel has its headers.
set(BOOST_VERSION 1.90.0)
set(BOOST_FOLDER "${CMAKE_BINARY_DIR}/boost-${BOOST_VERSION}")
set(BOOST_INCLUDE "${BOOST_FOLDER}/cmeel.prefix/include")
if(NOT EXISTS "${BOOST_INCLUDE}")
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -m pip install --quiet --no-deps --only-binary :all: --python-version 3.14
            --target "${BOOST_FOLDER}" cmeel-boost==${BOOST_VERSION}
    COMMAND_ERROR_IS_FATAL ANY)
endif()

add_subdirectory(native)
if(WEBNN_PYTHON)
  add_subdirectory(python)
endif()
if(WEBNN_NODE)
  add_subdirectory(node)
endif()
