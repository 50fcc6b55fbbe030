weir_library(tables LINK weir_chunks weir_convert weir_exact weir_hashing weir_json weir_keys weir_native weir_spill weir_text)
