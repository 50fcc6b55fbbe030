weir_library(keys LINK weir_exact)
