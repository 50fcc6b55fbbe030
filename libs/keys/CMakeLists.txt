find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
weir_library(keys LINK weir_exact)
target_include_directories(weir_keys SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
