file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE HEADERS CONFIGURE_DEPENDS *.h)

set(SOURCE_HASH "")
foreach(file IN LISTS SOURCES HEADERS)
  file(SHA1 "${file}" file_hash)
  string(SHA1 SOURCE_HASH "${SOURCE_HASH}${file_hash}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SOURCES} ${HEADERS})
configure_file(version.h.in version.h)

add_library(webnn_core STATIC ${SOURCES})
target_include_directories(webnn_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(webnn_core SYSTEM PUBLIC "${BOOST_INCLUDE}")
target_link_libraries(webnn_core PRIVATE openvino::runtime openvino::threading Threads::Threads)

if(NOT WEBNN_SANITIZE)
  file(GLOB KERNELS openvino/kernels/*.cpp base/digest.cpp)
  # GCC would turn the selections in their loops into branches, which vectorise badly.
  set_source_files_properties(${KERNELS} PROPERTIES COMPILE_OPTIONS "-O3;$<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps>")
endif()
