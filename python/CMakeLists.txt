find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
find_in_wheel(PYBIND11_CMAKE pybind11 pybind11/share/cmake/pybind11)
find_package(pybind11 REQUIRED PATHS "${PYBIND11_CMAKE}" NO_DEFAULT_PATH)

file(GLOB SOURCES CONFIGURE_DEPENDS src/*.cpp)
pybind11_add_module(_native NO_EXTRAS ${SOURCES})
target_link_libraries(_native PRIVATE webnn_core)
install(TARGETS _native DESTINATION webnn COMPONENT python)
