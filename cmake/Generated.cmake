# Sources that the build makes.

set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
target_include_directories(qo-dependencies SYSTEM INTERFACE ${generated})

# lib/formats/proto/NAME.proto becomes "lib/formats/proto/NAME.pb-c.h" and a file of proto_sources.
find_program(PROTOC_C protoc-c REQUIRED)
file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} lib/formats/proto/*.proto)
list(TRANSFORM protos REPLACE "(.+)\\.proto$" "${generated}/\\1.pb-c.c" OUTPUT_VARIABLE proto_sources)
list(TRANSFORM proto_sources REPLACE "c$" "h" OUTPUT_VARIABLE proto_headers)
add_custom_command(OUTPUT ${proto_sources} ${proto_headers} DEPENDS ${protos}
  COMMAND ${PROTOC_C} --c_out=${generated} ${protos}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

# A part of a web page becomes "PATH.inc": its bytes and a NUL, to initialize an array with.
file(GLOB_RECURSE page_parts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  lib/*.html lib/*.css lib/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_parts})
foreach(part IN LISTS page_parts)
  file(READ ${part} digits HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${digits}")
  file(CONFIGURE OUTPUT ${generated}/${part}.inc CONTENT "${bytes}0\n")
endforeach()
