weir_library(spill LINK weir_keys Threads::Threads)
