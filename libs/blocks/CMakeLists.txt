weir_library(blocks LINK weir_bytes weir_chunks Threads::Threads)
