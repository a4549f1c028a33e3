file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS *.cpp)
file(GLOB_RECURSE HEADERS CONFIGURE_DEPENDS *.h)

set(SOURCE_HASH "")
foreach(file IN LISTS SOURCES HEADERS)
  file(SHA1 "${file}" file_hash)
  string(SHA1 SOURCE_HASH "${SOURCE_HASH}${file_hash}")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SOURCES} ${HEADERS})
configure_file(version.h.in version.h)

set(TILES "${CMAKE_CURRENT_SOURCE_DIR}/kernels/product/tiles.cpp")
list(REMOVE_ITEM SOURCES "${TILES}")
add_library(webnn_core STATIC ${SOURCES})
target_include_directories(webnn_core PUBLIC . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(webnn_core SYSTEM PUBLIC "${BOOST_INCLUDE}")
target_link_libraries(webnn_core PRIVATE openvino::runtime openvino::threading Threads::Threads)

# The products' inner loops, once for each set of instructions that dispatch.cpp chooses from.
function(add_tiles name bits)
  add_library(tiles_${name} OBJECT "${TILES}")
  target_include_directories(tiles_${name} PRIVATE .)
  # GCC 12 warns of the undefined vectors in its own AVX-512 header.
  target_compile_options(tiles_${name} PRIVATE -DWEBNN_TILES=k${name}Tiles -DWEBNN_VECTOR_BITS=${bits} ${ARGN}
                         $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized>)
  target_sources(webnn_core PRIVATE $<TARGET_OBJECTS:tiles_${name}>)
endfunction()
add_tiles(Baseline 128)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(AVX2 -mavx2 -mfma -mf16c)
  set(AVX512 ${AVX2} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
  add_tiles(Avx2 256 ${AVX2})
  add_tiles(Avx2Vnni 256 ${AVX2} -mavxvnni -DWEBNN_VNNI)
  add_tiles(Avx512 512 ${AVX512})
  add_tiles(Avx512Vnni 512 ${AVX512} -mavx512vnni -DWEBNN_VNNI)
endif()

if(NOT WEBNN_SANITIZE)
  file(GLOB KERNELS kernels/*.cpp kernels/*/*.cpp openvino/workarounds.cpp base/digest.cpp)
  list(REMOVE_ITEM KERNELS "${TILES}")
  # GCC would turn the selections in their loops into branches, which vectorise badly.
  set_source_files_properties(${KERNELS} PROPERTIES COMPILE_OPTIONS "-O3;$<$<CXX_COMPILER_ID:GNU>:-fno-thread-jumps>")
endif()
