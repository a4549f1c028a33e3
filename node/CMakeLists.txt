file(GLOB SOURCES CONFIGURE_DEPENDS src/*.cpp)
add_library(webnn_node MODULE ${SOURCES})
set_target_properties(webnn_node PROPERTIES OUTPUT_NAME webnn PREFIX "" SUFFIX .node INSTALL_RPATH "$ORIGIN")
target_compile_definitions(webnn_node PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
target_include_directories(webnn_node SYSTEM PRIVATE
  "${PROJECT_SOURCE_DIR}/node_modules/node-addon-api"
  "${PROJECT_SOURCE_DIR}/node_modules/node-api-headers/include")
target_link_libraries(webnn_node PRIVATE webnn_core)
# Node unloads an addon with the last worker that used it, but our threads live on.
target_link_options(webnn_node PRIVATE -Wl,-z,nodelete)

# The loader is an ES module, for browsers. Test runners cannot import one into their realms, so the
# package uses it as CommonJS.
set(LOADER "'use strict';\n")
foreach(part lib/xxh32.mjs lib/load.mjs)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${part})
  file(READ ${part} source)
  string(REGEX REPLACE "\n(import [^\n]*|export )" "\n" source "${source}")
  string(APPEND LOADER "${source}")
endforeach()
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/load.js" "${LOADER}module.exports = { bytesSource, load, loadFrom, readMetadata, xxh32 };\n")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/load.js" DESTINATION . COMPONENT node)

# The disk cache needs the IR front end.
file(GLOB RUNTIME
  "${OPENVINO_WHEEL}/libs/libopenvino.so*"
  "${OPENVINO_WHEEL}/libs/libopenvino_*_cpu_plugin.so"
  "${OPENVINO_WHEEL}/libs/libopenvino_ir_frontend.so*"
  "${OPENVINO_WHEEL}/libs/libtbb.so*"
  "${OPENVINO_WHEEL}/libs/libtbbmalloc.so*"
  "${OPENVINO_WHEEL}/libs/libtbbbind*"
  "${OPENVINO_WHEEL}/libs/libhwloc*")
file(GLOB LICENSES "${OPENVINO_WHEEL}-*.dist-info/licenses")
install(TARGETS webnn_node DESTINATION . COMPONENT node)
install(FILES ${RUNTIME} DESTINATION . COMPONENT node)
install(DIRECTORY "${LICENSES}/" DESTINATION openvino-licenses COMPONENT node)
