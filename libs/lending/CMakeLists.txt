weir_library(lending LINK weir_inference weir_notes weir_text)
