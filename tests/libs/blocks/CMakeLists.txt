weir_test(blocks SOURCES blocks_test.cpp LINK weir_blocks)
