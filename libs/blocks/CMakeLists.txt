weir_library(blocks SOURCES blocks.cpp cutter.cpp scan.cpp LINK Threads::Threads)
