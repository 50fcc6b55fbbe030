weir_library(tables LINK weir_chunks weir_convert weir_exact weir_hashing weir_json weir_native weir_text)
