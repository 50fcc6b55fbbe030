weir_library(retries)
