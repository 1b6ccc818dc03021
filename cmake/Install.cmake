# `cmake --install`, and the Debian package that `cpack` makes.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ${tools})
foreach(name IN ITEMS tf-quant-opt stablehlo-quant-opt)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  file(CREATE_LINK quant-opt ${PROJECT_BINARY_DIR}/bin/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${name} TYPE BIN)
endforeach()
install(DIRECTORY include/quant-opt TYPE INCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN "*.so" EXCLUDE)

# The notices of all whose code is linked in, as their Debian packages give them.
foreach(package IN ITEMS libmlir-22-dev llvm-22-dev libstdc++6 ${qo_archive_packages} libxxhash-dev)
  set(notice /usr/share/doc/${package}/copyright)
  if(EXISTS ${notice})
    file(REAL_PATH ${notice} notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses RENAME ${package}.txt)
  else()
    install(CODE "message(WARNING \"${notice} is missing: add that notice before you distribute\")")
  endif()
endforeach()
# Those notices refer to these texts.
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/GPL-3
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses OPTIONAL)

# quant-opt::quant-opt is for embedding. A plugin takes quant-opt::headers, and gets its functions
# from the tool that loads it.
add_library(headers INTERFACE)
target_include_directories(headers INTERFACE
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}> $<INSTALL_INTERFACE:${LLVM_INCLUDE_DIR}>)
target_link_libraries(quant-opt-shared INTERFACE headers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/quant-opt)
install(TARGETS quant-opt-shared headers EXPORT quant-opt)
install(EXPORT quant-opt NAMESPACE quant-opt:: FILE quant-opt-config.cmake
  DESTINATION ${package_dir})
write_basic_package_version_file(quant-opt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/quant-opt-config-version.cmake DESTINATION ${package_dir})

# Relative to the file itself, so that it holds under any --prefix.
file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/quant-opt.pc.in quant-opt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/quant-opt.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
# With the build folder in PKG_CONFIG_PATH, pkg-config prefers this one.
configure_file(cmake/quant-opt-uninstalled.pc.in quant-opt-uninstalled.pc @ONLY)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The quant-opt maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# libzip is loaded on first use, which dpkg cannot see, and only in the version of its header.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libzip${libzip_major})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, llvm-22-tools")
include(CPack)
