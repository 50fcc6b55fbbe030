weir_bundled_plugin(json LINK weir_blocks weir_records)
