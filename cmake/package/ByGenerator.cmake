# cpack reads this once for each generator. A tarball has a folder at its top, and a .deb must not.
if(CPACK_GENERATOR STREQUAL TGZ)
  set(CPACK_COMPONENT_INCLUDE_TOPLEVEL_DIRECTORY ON)
endif()
