weir_library(records LINK weir_bytes weir_chunks weir_inference weir_json weir_notes weir_text weir_vectors)
weir_compile_apart(structure.cpp)
